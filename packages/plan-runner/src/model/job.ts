import type { Config, Mode, RunEvent, RunOptions, Source } from '@ci/schema';
import type { RunProgress } from '@ci/status';
import type { RunState } from '@ci/status/internal';
import type { Project, Workspace } from '@ci/workspace';
import type { Agents, Step } from './step.js';
import type { Upstream } from './upstream.js';
import type { OpenWorkers } from './workers.js';

/** What the engine runs. A goal compiles to one of these with a single step, and a plan or pipeline with many. */
export interface Job {
  project: Project;
  workspace: Workspace;
  /** For the journal. The engine does not read it. */
  source: Source;
  steps: Step[];
  /** The user's own checks, which the result must pass even if every step is skipped. */
  checks?: string[];
  /** What the run's reason counts, as in "3 phases done". Without it, the reason is the one step's own. */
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
  /** Relative to the project. */
  path: string;
  /** Whether each proven step is to be marked in it. */
  isTicked: boolean;
  /** The keys of the steps that earlier starts finished without marking them, and that this one is to mark. */
  overdue: string[];
  /**
   * A version of the file with the steps marked, or without `steps` with all that it holds. Pure.
   * @throws IterateError if it cannot be read, or lacks one of them.
   */
  tick(this: void, content: Buffer, steps?: Step[]): string;
  /** Whether an edit by that step's agent would let a later start off any other step or any check. Pure. */
  weakens(this: void, before: Buffer, after: Buffer, step: Step): boolean;
}

/** The settings on disk that an agent could edit in order to get an easier next start. */
export interface ProtectedSettings {
  /** Gives each setting by name, as text, as the files have it now. */
  read(state: RunState): Promise<Record<string, string>>;
  /** The ids of the steps whose boxes or status line now say that they are done. Agents may change those. */
  readTicked?(): string[];
  /** The settings that the user gave anew for this start, so that what the files say is moot. */
  replaced: string[];
  /** Writes the replacements to disk. It is called once the start is accepted. */
  save(): Promise<void>;
}

/** Configuration and options, merged once when the command starts. A step's policy beats these. */
export interface Settings {
  /** Absent for work in place. */
  branch?: string;
  /** How the branch's commits are made. `name` is the workspace's. */
  commit: NonNullable<Config['commit']> & { name: string };
  /** The git remote from which a fresh clone takes the branch over. */
  remote: string;
  /** Whether the branch is to get a pull request. */
  pr: boolean;
  /** Whether steps work apart from the project's own files, so that other runs may too. */
  isApart: boolean;
  /** Empty for none. */
  setup: string;
  parallel: number;
  checkJobs: number;
  mode: Mode;
  protect: string[];
  freeze: string[];
  /** The commands of the hidden checks, by the labels that stand for them among a step's checks. */
  hiddenChecks: Record<string, string>;
  checkRetries: number;
  /** 0 for no limit. */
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
  /** For the agent, the checks and git. Its secrets are kept out of events and logs. */
  env: NodeJS.ProcessEnv;
  /** Ends the run as `interrupted`. */
  signal?: AbortSignal;
  /** Gets each event, with how far the run has come after it. More types of event may be added. */
  onEvent?(this: void, event: RunEvent, progress: RunProgress): void;
}

/** What `onEvent` really gets is the whole state. Only its progress is promised to programs. */
export interface StateHost extends Host {
  onEvent?(this: void, event: RunEvent, state: RunState): void;
  upstream?: Upstream;
  openWorkers?: OpenWorkers;
}
