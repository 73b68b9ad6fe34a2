import type {
  ActivityEvent,
  CheckResult,
  Concern,
  Denial,
  Outcome,
  TokenUsage,
  Verdict,
} from '@ci/schema';

// All that the page is told. Every text in it is redacted first, and times are epoch milliseconds.

export type Standing =
  Outcome | 'running' | 'waiting' | 'paused' | 'crashed' | 'pending' | 'skipped' | 'unreadable';

export interface Problem {
  message: string;
  hint: string;
  isMissing?: boolean;
}

/** A workspace in the list. */
export interface Summary {
  name: string;
  kind: 'goal' | 'plan' | 'pipeline';
  standing: Standing;
  /** Why it ended, or what it is doing. */
  reason: string;
  /** When a wait ends. The page says it in the reader's time zone. */
  waitingUntil?: number;
  isVerified: boolean;
  costUsd: number;
  stepsDone: number;
  stepsSkipped: number;
  stepCount: number;
  attempts: number;
  updatedAt: number;
}

export interface Overview extends Summary {
  /** The goal, or the file that the steps are from. */
  subject: string;
  pipelineId?: string;
  hint?: string;
  /** The command to type. */
  next?: string;
  /** What stands behind a completion. */
  proof: { checks: number; reviews: number };
  /** What each agent has done, and what that has cost. */
  agents: { name: string; record: string }[];
  unpricedCalls: number;
  isLowerBound?: boolean;
  /** What the reader must know: what agents need, flaky checks, and a later review that failed. */
  warnings: string[];
  /** The changes that may have weakened the proof. */
  concerns: Concern[];
  /** The protected files and settings that changed while an agent ran. They hold up the next start. */
  altered: string[];
  /** The user's notes that no agent has been given yet. */
  notes: string[];
  isLive: boolean;
  /** Differs whenever the net change may have. Empty if the run has changed nothing. */
  changeStamp: string;
  branch?: string;
  pullRequest?: { number: number };
  steps: Step[];
  /** What can be asked of it now. */
  can: { pause: boolean; resume: boolean; stop: boolean };
  activity: ActivityEvent[];
}

export interface Step {
  key: string;
  name: string;
  standing: Standing;
  attempts: number;
  /** Keys. */
  dependsOn: string[];
  /** Where its work lies: a pipeline step's folder, or the worktree of a step that has not landed. */
  folder?: string;
}

export type Result =
  'running' | 'done' | 'progress' | 'rejected' | 'failed' | 'crashed' | 'cut-short';

export interface Attempt {
  kind: 'attempt';
  /** Its step's key. */
  step: string;
  /** Its step's name at the time. The plan may have lost it since. */
  name: string;
  isCommand?: boolean;
  /** Who worked, with the model if that is known. */
  agent?: string;
  /** Absent when the checks ran again with no agent. */
  number?: number;
  from: number;
  /** When the agent ended, and the checks began. */
  agentUntil?: number;
  /** What became of its work after that. Each lasts until the next, or the attempt's end. */
  stages?: { kind: 'checking' | 'queued'; from: number }[];
  to?: number;
  result: Result;
  reason: string;
  /** The check or review that is under way. */
  doing?: string;
  summary: string;
  /** All that is kept of what a failed command printed. */
  output?: string;
  claimsDone?: boolean;
  costUsd: number;
  isCostUnknown?: boolean;
  isLowerBound?: boolean;
  /** The tokens of each call, its reviews' too. */
  usage?: TokenUsage[];
  /** Its runner died, so nobody knows how long it went on. */
  isTimeUnknown?: boolean;
  files: string[];
  fileCount: number;
  secretFiles?: string[];
  denials: Denial[];
  checks: CheckResult[];
  reviews: (Verdict & { agent?: string })[];
  remarks: string[];
  /** Where its diff is: between two checkpoints, or in a file of the workspace. */
  diffAt?: { from: string; to: string } | { file: string };
}

/** A time in which nothing was done, on purpose. Without a step, it held back the whole run. */
export interface Wait {
  kind: 'wait';
  step?: string;
  from: number;
  to?: number;
  reason: string;
}

/** One start of the runner. */
interface Start {
  kind: 'start';
  from: number;
  to?: number;
}

export interface Remark {
  kind: 'note' | 'warning';
  from: number;
  text: string;
}

export type Entry = Attempt | Wait | Start | Remark;

export interface FileDiff {
  path: string;
  status: 'added' | 'deleted' | 'modified' | 'renamed';
  /** The path that it was renamed from. */
  from?: string;
  added: number;
  removed: number;
  /** Its hunks. */
  patch: string;
  omitted?: 'binary' | 'large' | 'secret' | 'gone';
  isGenerated?: boolean;
}

export interface Diff {
  files: FileDiff[];
  /** Files past those listed. */
  moreFiles: number;
}

/** What a run hands over. */
export interface Deliverables {
  /** Its net change. Absent if the checkpoints are gone. */
  change?: Diff;
  /** Whether that is a goal's work in its worktree, which is not on the branch. */
  isUnlanded?: boolean;
  /** By the key of a pipeline's step. Each is given as one hunk in which nothing changes. */
  artifacts: Record<string, FileDiff[]>;
}

/** Names one file that was too large to come with the rest. */
export type FileRequest = { path: string } & (
  | { entry: number }
  | { artifactOf: string }
  | { net: true }
);

export interface Supervised {
  name: string;
  isLive: boolean;
  /** Its state while it runs, and otherwise its outcome. */
  state: string;
  detail: string;
  safeToType: boolean;
  tasks?: { file: string; done: number; total: number; next?: string };
  screen: string[];
  /** The latest of its log, oldest first. */
  events: { type: string; time: string; message: string }[];
}

/** What a report holds. Diffs are by the index of their entry. */
export interface Report {
  overview: Overview;
  entries: Entry[];
  diffs: Record<number, Diff>;
  deliverables: Deliverables;
  writtenAt: number;
}

/** What the dashboard's server pushes. */
export type Update =
  | { view: 'home'; project: string; workspaces: Summary[]; supervisors: Supervised[] }
  /** `changed` holds only the entries that the page lacks. */
  | {
      view: 'workspace';
      overview: Overview;
      length: number;
      changed: [index: number, entry: Entry][];
    }
  | { view: 'supervisor'; supervisor: Supervised }
  | { view: 'problem'; problem: Problem };
