import type { Agent } from '@ci/agent';
import type { Config, Mode, RunEvent, RunOptions, Source, StepOutline } from '@ci/schema/internal';
import type { RunProgress, RunState } from '@ci/status/internal';
import type { Project, Workspace } from '@ci/workspace';
import type { Site, SiteParts } from './site.js';

/** What the engine runs. A goal compiles to one of these with a single step, and a plan or pipeline with many. */
export interface Job {
  project: Project;
  workspace: Workspace;
  source: Source;
  steps: Step[];
  /** Files that the run itself writes, by absolute path. They may lie in the project. */
  ownFiles: string[];
  settings: Settings;
  /** The agent for a step. */
  agentOf(step: Step): Agent;
  openSite(parts: SiteParts): Promise<Site>;
  /** As they were given, for the journal. */
  options: RunOptions;
  promptDigest?: string;
  warnings: string[];
  guarded: GuardedSettings;
}

export interface Step extends StepOutline {
  task: string;
  /** What all steps are told beside their own task. */
  context?: string;
  /** Why it is to be done again, if it is done. */
  redo?: string;
  /** Where it differs from the run. */
  settings?: Partial<Settings>;
  /** The folder in the workspace that is its alone. */
  folder: string;
  statusFile: string;
  todoFile: string;
  workingDir: string;
}

/** The settings on disk that an agent could edit in order to get an easier next start. */
export interface GuardedSettings {
  /** Each by name, as text, as the files have it now. */
  read(state: RunState): Promise<Record<string, string>>;
  /** Those that the user gave anew for this start, so that what the files say is moot. */
  replaced: string[];
  /** Writes the replacements to disk. It is called once the start is accepted. */
  save(): Promise<void>;
}

/** Configuration and options, merged once when the command starts. */
export interface Settings {
  /** Absent for work in place. */
  branch?: string;
  /** Whether steps work apart from the project and the workspace, so that their work must land. */
  isSandboxed: boolean;
  /** Empty for none. */
  setup: string;
  parallel: number;
  mode: Mode;
  protect: string[];
  allow: string[];
  skipPermissions: boolean;
  model?: string;
  verify: boolean;
  verification: Config['verification'];
  maxIterations?: number;
  maxAttempts: number;
  /** Whether a failed check ends the step, with attempts left or not. */
  haltsOnFailure?: boolean;
  stagnationThreshold: number;
  maxCostUsd?: number;
  delayMs: number;
  retryDelayMs: number;
  timeoutMs: number;
  idleTimeoutMs: number;
  maxTimeMs?: number;
  maxWaitMs: number;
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
}
