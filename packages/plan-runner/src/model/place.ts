import type { EditAccess } from '@ci/agent';
import type { Wrapper } from '@ci/agent/internal';
import type { Checkpoints } from '@ci/sandbox/internal';
import type { CheckResult, Work } from '@ci/schema';
import type { AttemptIo, AttemptSpec } from './attempt.js';
import type { Check, CheckListener, Command } from './check.js';
import type { CheckOutcome } from './check-runner.js';

/** Where one step works: in the project, in a worktree, or in a step folder. A place never sees the run. */
export interface Place {
  readonly root: string;
  /** Names the files as the place last looked at them. */
  readonly tree: string;
  /** Confines agents and commands. */
  readonly wrapper?: Wrapper;
  /** Absent where no file can be protected. */
  readonly protectedFolder?: ProtectedFolder;

  /** What an agent may reach beyond the root, and run. */
  accessFor(checks: string[]): Omit<EditAccess, 'kind' | 'rules' | 'skipPermissions' | 'sandbox'>;
  /** Readies the files for an agent, and gives their checkpoint, or undefined if it was stopped. */
  beginWork(spec: AttemptSpec, io: AttemptIo): Promise<string | undefined>;
  /** Says what the agent has done since the checkpoint `from`. */
  endWork(spec: AttemptSpec, from: string | undefined): Promise<Findings>;
  /** Looks at the files again, so that `tree` is up to date. */
  look(label: string): Promise<void>;

  /** Takes over the files that a worker has made of these, and the checks that have passed on them there. */
  receive?(tree: string, proof?: { attempt: number; passes: CheckOutcome[] }): Promise<void>;

  /** Runs a step's own command, where steps can have one. Gives undefined if it was cut short. */
  run?(command: Command, signal: AbortSignal): Promise<CheckResult | undefined>;
  /** Runs a check in the root, and then looks at the files. Gives undefined if it was cut short. */
  check(check: Check, signal: AbortSignal): Promise<CheckResult | undefined>;
  /** Puts back what checks have written, where the files are not the user's own. */
  revertChecks?(): Promise<void>;
  /** Puts back the files that have changed since that checkpoint, where the place takes any. */
  takeBack?(checkpoint: string): Promise<Patch>;
  /** The latest checkpoint, where the place takes any. */
  readonly checkpoint?: string;
  /** What the checks have done that keeps the step from being done. */
  findDamage?(): string | undefined;
  /**
   * Runs the checks on `tree` away from the root, for a place whose other files will not be delivered.
   * What they bring up to date becomes part of `tree`. Gives undefined if they were cut short.
   */
  prove?(spec: AttemptSpec, commitMessage: string, io: CheckIo): Promise<CheckResult[] | undefined>;
  /** The checks that are known to fail on the files as they were before the step's work. */
  findFailingAt?(
    base: AttemptSpec['base'],
    checks: Check[],
    signal: AbortSignal,
  ): Promise<string[]>;
  /** Those of the files that still hold conflict markers. */
  findConflicts?(files: string[]): Promise<string[]>;

  /** The files that the step has changed, and a way to read any file with and without its work. */
  readVersions(spec: AttemptSpec, work: Work): Promise<Versions>;
  /** All that the step has changed, for its reviewer. */
  readChanges(spec: AttemptSpec, work: Work): Promise<StepChanges>;
}

export interface ProtectedFolder {
  root: string;
  checkpoints: Checkpoints;
  /** Where the originals of changed files are laid out. */
  originalsDir: string;
}

/** What a place saw for itself once the agent had ended. */
export interface Findings
  extends Pick<Work, 'checkpoint' | 'files' | 'secretFiles' | 'problems' | 'strandedFiles'> {
  /** The secrets of the environment that the changes hold, or may hold. They are never recorded. */
  secrets?: string[];
  /** Looks for work that no checkpoint shows. It is slow, so it is called only when there is no other. */
  findHiddenWork?(this: void): Promise<string[]>;
}

export interface CheckIo {
  signal: AbortSignal;
  listener: CheckListener;
}

export interface Versions {
  changed: string[];
  /** Each gives undefined if there is no such file. */
  before(this: void, path: string): Promise<string | undefined>;
  after(this: void, path: string): Promise<string | undefined>;
}

export interface Patch {
  files: string[];
  /** Hands over the whole patch, piece by piece. */
  streamPatch(this: void, write: (chunk: Buffer) => void): Promise<void>;
}

export interface StepChanges extends Patch {
  /** Whether it is known what the files were before. */
  hasBaseline: boolean;
  /** A path that the reviewer can read, and that is no part of the work. */
  patchFile: string;
}
