import type { RunOptions, Source } from '@ci/schema';
import type { Incoming, Step } from '@ci/schema/internal';
import type { NoteState, RunState } from '@ci/status/internal';
import type { Project, Workspace } from '@ci/workspace';
import type { Settings } from './settings.js';

/** What the engine runs. A goal compiles to a job with one step, and a plan or pipeline to a job with many. */
export interface Job {
  project: Project;
  workspace: Workspace;
  /** The source is only recorded in the journal. The engine does not read it. */
  source: Source;
  steps: Step[];
  /** Defines a step for work that belongs to no other. Without this, the last step that has an agent is reopened. */
  addStep?(this: void, work: FurtherWork & { title: string }): Step;
  /** The user's own checks, which the result must pass even if every step is skipped. */
  checks?: string[];
  /**
   * What the run's reason calls a step, as in "3 phases done". Without it, the run takes the reason
   * of its only step.
   */
  stepNoun?: string;
  /** Files that the run itself writes, by absolute path. They may lie in the project. */
  ownFiles: string[];
  /** Files that the job was read from, by absolute path. A worktree does not need them. */
  sourceFiles: string[];
  settings: Settings;
  /** The options as they were given, and those that the workspace is to remember. */
  options: RunOptions;
  remembered: RunOptions;
  promptDigest?: string;
  warnings: string[];
  protectedSettings: ProtectedSettings;
  /** Present if the job was read from a file that lists its steps, and may mark them as done. */
  planFile?: PlanFile;
}

/** Work that has come up after all steps were done. */
export interface FurtherWork {
  reason: string;
  /** The notes that no agent has read. */
  notes?: NoteState[];
  /** A commit that conflicts with the branch, or with which the checks fail. */
  incoming?: Incoming;
}

export interface PlanFile {
  /** The file's path, relative to the project. */
  path: string;
  /** Whether each proven step is to be ticked in the file. */
  isTicked: boolean;
  /** The keys of the steps that earlier starts finished without ticking them. This start ticks them. */
  overdue: string[];
  /**
   * Returns the file's text with these steps ticked, or with every step ticked if `steps` is
   * absent. Pure.
   * @throws IterateError if the content cannot be parsed, or lacks one of the steps.
   */
  tick(this: void, content: Buffer, steps?: Step[]): string;
  /** Whether an edit by that step's agent would let a later start skip any other step or any check. Pure. */
  weakens(this: void, before: Buffer, after: Buffer, step: Step): boolean;
}

/** The settings on disk that an agent could edit in order to get an easier next start. */
export interface ProtectedSettings {
  /** Reads each setting's current value from the files, as text by name. */
  read(state: RunState): Promise<Record<string, string>>;
  /**
   * The ids of the steps whose checkboxes or status line now say that they are done. Agents may
   * edit those marks.
   */
  readTicked?(): string[];
  /** The settings that the user gave again for this start, so that their values on disk do not matter. */
  replaced: string[];
  /** Writes the replaced settings to disk. Called once the start is accepted. */
  save(): Promise<void>;
}
