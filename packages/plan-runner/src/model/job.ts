import type { Config, Mode, RunEvent, RunOptions, Source } from '@ci/schema';
import type { Agents, Step } from '@ci/schema/internal';
import type { RunProgress } from '@ci/status';
import type { RunState } from '@ci/status/internal';
import type { Project, Workspace } from '@ci/workspace';
import type { Upstream } from './upstream.js';
import type { OpenWorkers } from './workers.js';

/** What the engine runs. A goal compiles to a job with one step, and a plan or pipeline to a job with many. */
export interface Job {
  project: Project;
  workspace: Workspace;
  /** The source is only recorded in the journal. The engine does not read it. */
  source: Source;
  steps: Step[];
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
  /** The options as they were given, for the journal. */
  options: RunOptions;
  promptDigest?: string;
  warnings: string[];
  protectedSettings: ProtectedSettings;
  /** Present if the job was read from a file that lists its steps, and may mark them as done. */
  planFile?: PlanFile;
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

/** Configuration and options, merged once when the command starts. A step's policy overrides them. */
export interface Settings {
  /** The run's branch. Absent for a run in place. */
  branch?: string;
  /** How the branch's commits are made. `name` is the workspace's name. */
  commit: NonNullable<Config['commit']> & { name: string };
  /** The git remote from which a fresh clone picks up the run's branch. */
  remote: string;
  /** Whether the branch is to get a pull request. */
  pr: boolean;
  /** Whether steps work outside the project's own files, so that other runs may go on at the same time. */
  isApart: boolean;
  /** The setup command, or the empty string if there is none. */
  setup: string;
  parallel: number;
  checkJobs: number;
  mode: Mode;
  protect: string[];
  freeze: string[];
  /** The commands of the hidden checks, by the labels that stand for them among a step's checks. */
  hiddenChecks: Record<string, string>;
  checkRetries: number;
  /** How many claims in a row may fail in the same way. 0 means no limit. */
  maxRepeats: number;
  baseline: boolean;
  /** Absent when commands run unconfined. */
  sandbox?: { hosts: string[] };
  allow: string[];
  skipPermissions: boolean;
  agents: Agents;
  verify: boolean;
  reviewsConcerns: boolean;
  verification: Config['verification'];
  maxIterations?: number;
  maxAttempts: number;
  stagnationThreshold: number;
  maxCostUsd?: number;
  delayMs: number;
  retryDelayMs: number;
  timeoutMs: number;
  idleTimeoutMs: number;
  maxTimeMs?: number;
  maxWaitMs: number;
  keepAwake: boolean;
}

/** What a run takes from the program that hosts it. */
export interface Host {
  /** The environment for the agent, the checks and git. Its secrets are kept out of events and logs. */
  env: NodeJS.ProcessEnv;
  /** Ends the run as `interrupted`. */
  signal?: AbortSignal;
  /** Gets each event, with how far the run has come after it. More types of event may be added. */
  onEvent?(this: void, event: RunEvent, progress: RunProgress): void;
}

/**
 * A host as the engine sees it. `onEvent` gets the whole state, though the public API promises only
 * the progress.
 */
export interface StateHost extends Host {
  onEvent?(this: void, event: RunEvent, state: RunState): void;
  upstream?: Upstream;
  openWorkers?: OpenWorkers;
}
