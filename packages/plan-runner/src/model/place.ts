import { join } from 'node:path';
import type { EditAccess } from '@ci/agent';
import type { Wrapper } from '@ci/agent/internal';
import type { Change, RunChecks } from '@ci/evidence';
import type { Checkpoints, Merge } from '@ci/git/internal';
import type { CheckResult, GateFinding, Work } from '@ci/schema';
import type { Step } from '@ci/schema/internal';
import type { AttemptIo, AttemptSpec } from './attempt.js';
import type { Check, Checked, CheckListener, Command } from './check.js';
import type { FileChange } from './settle.js';

/** Where one step works: in the project, in a worktree, or in a step folder. A place never sees the run. */
export type Place = CheckedInRoot | CheckedApart;

/** A place whose own files are the result, so that the checks run on them. */
export interface CheckedInRoot extends BasePlace {
  /** Runs a check in the root, and then takes a snapshot. Returns undefined if the check was cut short. */
  check(check: Check, signal: AbortSignal): Promise<CheckResult | undefined>;
  /** Returns a function that lists the files which have changed between now and a later snapshot. */
  watchFiles(): Promise<() => Promise<FileChange[]>>;
  /** The results that hold for the files as they are. */
  listKnown?(): Checked[];
  /** Describes a side effect of the checks that keeps the step from being done, if there is one. */
  findProblemAfterChecks?(): string | undefined;
}

/** A place of which only `tree` is delivered, so that the checks run in clean checkouts. */
export interface CheckedApart extends BasePlace {
  /**
   * Runs checks on `tree`. With a `commitMessage` they are the step's proof, and the files that they
   * update become part of `tree`. Returns undefined if the checks were cut short.
   */
  prove(
    spec: AttemptSpec,
    request: { checks: Check[]; commitMessage?: string },
    io: CheckIo,
  ): Promise<CheckResult[] | undefined>;
  /** Begins to run the checks on the files as they were before the step's work. */
  checkOldTree(spec: AttemptSpec, signal: AbortSignal): void;
}

/** What a step on a branch has done so far. It is in a worktree, or only in the step's checkpoints. */
export interface StepWork {
  /** The commit that the work is a change to. */
  readonly base: string;
  readonly tree: string;
  readonly checkpoints: Checkpoints;
  /** Reads the worktree's files again, if there is a worktree. */
  snapshot?(label: string): Promise<void>;
  /** Replaces the work with a tree that a worker has made from it. `passed` is the proof that it had there. */
  receive(tree: string, passed?: Checked[]): Promise<void>;
  /** What may not land of the work. */
  screen(spec: Pick<AttemptSpec, 'base'>): Promise<GateFinding[]>;
  /** Merges a tree of the work with a commit or tree, without touching any file. */
  merge(tree: string, onto: string): Promise<Merge>;
}

interface BasePlace {
  readonly root: string;
  /** Identifies the content of the files as of the last snapshot. */
  readonly tree: string;
  /** Confines agents and commands. */
  readonly wrapper?: Wrapper;
  /** Absent where no file can be protected. */
  readonly protectedFolder?: ProtectedFolder;

  /** The user's own checkout, if the place is another repository that stands for it. */
  readonly origin?: string;

  /** The variables that an agent needs changed here. */
  variables?(): Promise<Record<string, string>>;
  /** What an agent may reach outside the root, and which commands it may run. */
  accessFor(checks: string[]): Omit<EditAccess, 'kind' | 'rules' | 'skipPermissions' | 'sandbox'>;
  /** Prepares the files for an agent. Returns their checkpoint, or undefined if the attempt was stopped. */
  beginWork(spec: AttemptSpec, io: AttemptIo): Promise<string | undefined>;
  /** Says what the agent has done since the checkpoint `from`. */
  endWork(spec: AttemptSpec, from: string | undefined): Promise<Findings>;
  /**
   * Reads the files again, so that `tree` is up to date. `label` titles the checkpoint, if the
   * place takes one.
   */
  snapshot(label: string): Promise<void>;

  /** What may not land of the step's work, as of the last snapshot. */
  screen(spec: AttemptSpec, work?: Work): Promise<GateFinding[]>;

  /** Runs a step's own command, where steps can have one. Returns undefined if the command was cut short. */
  run?(command: Command, signal: AbortSignal): Promise<CheckResult | undefined>;
  /**
   * Undoes the changes made since that checkpoint, and returns them. Absent if the place takes no
   * checkpoints.
   */
  revertTo?(checkpoint: string): Promise<Patch>;
  /**
   * Runs `body` in a copy that is then deleted. Present only where ignored files are part of the
   * result, since `revertTo` cannot put those back.
   */
  inCopy?<Result>(body: (copy: Place) => Promise<Result>): Promise<Result>;
  /** The latest checkpoint. Absent if the place takes no checkpoints. */
  readonly checkpoint?: string;
  /** In place: the checkpoint from which the latest agent began. */
  readonly begunFrom?: string;
  /** Returns a way to run checks on other versions of the step's files. Absent where checks judge artifacts. */
  openLab?(request: LabRequest): Lab;
  /** Those of the files that still hold conflict markers. */
  findConflicts?(files: string[]): Promise<string[]>;

  /** The files that the step has changed, and a way to read any file with and without its work. */
  readVersions(spec: AttemptSpec, work: Work): Promise<Change>;
  /** All that the step has changed, for its reviewer. */
  readChanges(spec: AttemptSpec, work: Work): Promise<StepChanges>;
}

export interface ProtectedFolder {
  root: string;
  checkpoints: Checkpoints;
  /** The folder in which the originals of changed protected files are written. */
  originalsDir: string;
}

/** What a place observed in its files after the agent had ended. */
export interface Findings
  extends Pick<Work, 'checkpoint' | 'files' | 'problems' | 'strandedFiles' | 'conflicts'> {
  /** What the user should know of the files. */
  warnings?: string[];

  /** Looks for work that no checkpoint shows. It is slow, so it is called only when no other work was found. */
  findHiddenWork?(this: void): Promise<string[]>;
}

export interface CheckIo {
  signal: AbortSignal;
  listener: CheckListener;
}

/** Which work a lab varies, and what it runs. */
export interface LabRequest {
  base?: string;
  /** When the work began, if that was before this attempt. */
  since?: number;
  /** The files that the work has changed. */
  changed: string[];
  checks: Check[];
  /** The checks that the caller will see pass on the work itself. */
  proven: string[];
  signal: AbortSignal;
}

/** Runs checks without a step's work, or with a fault in it. It changes none of the place's files. */
export interface Lab {
  /** @throws TrialCutShort if the checks were stopped. */
  run: RunChecks;
  /** Begins no further trial. */
  close(): Promise<void>;
}

export class TrialCutShort extends Error {}

export interface Patch {
  files: string[];
  /** Streams the whole patch in chunks. */
  streamPatch(this: void, write: (chunk: Buffer) => void): Promise<void>;
}

export interface StepChanges extends Patch {
  /** Whether the state of the files before the work is known. */
  hasBaseline: boolean;
  /** Where to save the patch: a path that the reviewer can read, and that is not part of the work. */
  patchFile: string;
}

/** The folder that keeps the step's versions of conflicting files, from before a merge. */
export function ownVersionsDir({ workingDir }: Step): string {
  return join(workingDir, 'before-merge');
}

/** Uses a lab and closes it. Returns undefined if a trial was cut short. */
export async function withLab<Result>(
  lab: Lab,
  body: (run: RunChecks) => Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await body(lab.run);
  } catch (error) {
    if (error instanceof TrialCutShort) return undefined;
    throw error;
  } finally {
    await lab.close();
  }
}
