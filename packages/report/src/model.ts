import type {
  ActivityEvent,
  CheckResult,
  Concern,
  Denial,
  EvidenceLevel,
  Metric,
  Outcome,
  TokenUsage,
  Verdict,
} from '@ci/schema';
import type { Measure } from '@ci/schema/internal';
import type { Try } from '@ci/status/internal';

// The data that the page receives. All text is redacted first, and times are epoch milliseconds.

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
  /** Why the run ended, or what it is doing. */
  reason: string;
  /** When the run's wait ends. The page formats it in the browser's time zone. */
  waitingUntil?: number;
  /** What calls for the user, although the run is live or has completed. */
  attention?: string;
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
  /** The command to type next. */
  next?: string;
  /** The checks that have passed, and the number of reviews that have. */
  proof: { checks: string[]; reviews: number };
  /** What saw each done step of a goal or a plan. Those that no check saw come first. */
  evidence: {
    step: string;
    name: string;
    level: EvidenceLevel;
    text: string;
    isVerified: boolean;
  }[];
  /** Present if the goal is a number, and that has been measured. */
  search?: SearchView;
  /** What each agent has done, and what that has cost. */
  agents: { name: string; record: string }[];
  unpricedCalls: number;
  isLowerBound?: boolean;
  /** Warnings such as what an agent needs, flaky checks, and a later review that failed. */
  warnings: string[];
  /** The changes that may have weakened the proof. */
  concerns: Concern[];
  /**
   * The protected files and settings that changed while an agent ran. They block the next start.
   */
  altered: string[];
  /** The user's notes that no agent has been given yet. */
  notes: string[];
  /** Whether the branch has been moved since the run completed. */
  isTipUnproven?: boolean;
  isLive: boolean;
  /** Changes whenever the net change may have changed. It is empty if the run has changed nothing. */
  changeStamp: string;
  branch?: string;
  pullRequest?: { number: number };
  steps: Step[];
  /** The actions that the run accepts now. */
  can: { pause: boolean; resume: boolean; stop: boolean };
  activity: ActivityEvent[];
}

export interface SearchView extends Metric, Pick<Measure, 'command' | 'target'> {
  /** Where the number stands, and what measuring has taken, as text for people. */
  standing: string;
  measuring: string;
  tries: Try[];
}

export interface Step {
  key: string;
  id: string;
  /** What the step needs from the user, if it is blocked and has no answer yet. */
  question?: string;
  name: string;
  standing: Standing;
  attempts: number;
  /** The keys of the steps that this step depends on. */
  dependsOn: string[];
  /**
   * Where the step's work is: a pipeline step's folder, or the worktree of a step that has not
   * landed.
   */
  folder?: string;
}

export type AttemptResult =
  'running' | 'done' | 'progress' | 'rejected' | 'failed' | 'crashed' | 'cut-short';

export interface Attempt {
  kind: 'attempt';
  /** The key of the attempt's step. */
  step: string;
  /** The step's name at the time. The step may since have been removed from the plan. */
  name: string;
  isCommand?: boolean;
  /** The agent that did the work, with its model if that is known. */
  agent?: string;
  /** Absent when the checks ran again with no agent. */
  number?: number;
  from: number;
  /** When the agent ended, and the checks began. */
  agentUntil?: number;
  /** The stages after the agent ended. Each lasts until the next one, or until the attempt ends. */
  stages?: { kind: 'checking' | 'queued'; from: number }[];
  to?: number;
  result: AttemptResult;
  reason: string;
  /** The check or review that is under way. */
  doing?: string;
  summary: string;
  /** The end of a failed command's output. */
  output?: string;
  claimsDone?: boolean;
  costUsd: number;
  isCostUnknown?: boolean;
  isLowerBound?: boolean;
  /** The tokens of each agent call, including the reviews. */
  usage?: TokenUsage[];
  /** Set if the runner died during the attempt, so that its duration is unknown. */
  isTimeUnknown?: boolean;
  files: string[];
  fileCount: number;
  secretFiles?: string[];
  denials: Denial[];
  checks: CheckResult[];
  reviews: (Verdict & { agent?: string })[];
  remarks: string[];
  /** Where the attempt's diff is: between two checkpoints, or in a file of the workspace. */
  diffAt?: { from: string; to: string } | { file: string };
}

/** A deliberate wait. If it has no step, the whole run waited. */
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
  /** The old and the new mode, if that has changed. */
  modes?: [string, string];
  /** The hunks of the file's patch. */
  patch: string;
  /** Whether a removed and an added line differ only in what is masked. */
  hasMaskedChange?: boolean;
  omitted?: 'binary' | 'large' | 'secret' | 'gone';
  isGenerated?: boolean;
}

export interface Diff {
  files: FileDiff[];
  /** The number of changed files that are not listed. */
  moreFiles: number;
}

/** What a run has produced. */
export interface Deliverables {
  /** The run's net change. It is absent if the checkpoints are gone. */
  change?: Diff;
  /** Whether the change is a goal's work in its worktree, which is not yet on the branch. */
  isUnlanded?: boolean;
  /**
   * The artifacts of a pipeline, by step key. Each file's content is one hunk of unchanged lines.
   */
  artifacts: Record<string, Diff>;
  /** The `changeStamp` that this was read at. */
  stamp: string;
}

/** Names one file that was too large to come with the rest. */
export type FileRequest = { path: string } & (
  | { entry: number }
  | { artifactOf: string }
  | { net: true }
);

export interface SupervisorInfo {
  name: string;
  isLive: boolean;
  /** The supervisor's state while it runs, and otherwise its outcome. */
  state: string;
  detail: string;
  safeToType: boolean;
  tasks?: { file: string; done: number; total: number; next?: string };
  screen: string[];
  /** The latest events of the supervisor's log, oldest first. */
  events: { type: string; time: string; message: string }[];
}

/** The data of a saved report. `diffs` is keyed by the index of each attempt's entry. */
export interface Report {
  overview: Overview;
  entries: Entry[];
  diffs: Record<number, Diff>;
  deliverables: Deliverables;
  writtenAt: number;
}

/** What the dashboard's server pushes. */
export type Update =
  | { view: 'home'; project: string; workspaces: Summary[]; supervisors: SupervisorInfo[] }
  /** `changed` holds only the entries that the page lacks. */
  | {
      view: 'workspace';
      overview: Overview;
      length: number;
      changed: [index: number, entry: Entry][];
    }
  | { view: 'supervisor'; supervisor: SupervisorInfo }
  | { view: 'problem'; problem: Problem };
