import type {
  Caller,
  CheckResult,
  Concern,
  Denial,
  EventOf,
  Outcome,
  Progress,
  Protection,
  Review,
  StepOutline,
  Verdict,
  Violation,
  Work,
} from '@ci/schema';

/** What a journal adds up to. Its size does not grow with the number of attempts. */
export interface RunState extends ProtectionState, Costs {
  /** Whether the run has started since the last reset. */
  begun: boolean;
  /** The latest start, and how it ended if it has. */
  start?: EventOf<'run.started'>;
  end?: EventOf<'run.finished'>;
  steps: StepState[];
  agents: AgentTotals[];
  isPaused: boolean;
  /** When the latest wait for the service, or backoff, ends, unless a call has begun since. */
  waitingUntil?: string;
  /** The agents whose latest call in this start met a limit, an outage or a refusal, by `NAME` or `NAME:MODEL`. */
  unavailable: Record<string, { until?: string } | undefined>;
  /** The ids of the user's notes, oldest first. */
  notes: string[];
  /** Whether a note has come since the latest agent began. */
  hasUnreadNote?: boolean;
  /** The protected files of the latest `terms.agreed`, to which the next one may record only changes. */
  lastAgreedFiles?: Protection['files'];
  /** The branch that this workspace made: where it began, and its last commit that we know of. */
  branch?: { name: string; base: string; tip: string; isFromBeforeReset?: boolean };
  /** The worktrees of the steps that have not landed, by key. Like the project's files, they outlast a reset. */
  worktrees: Record<string, WorktreeState>;
  /** How the checks ended before the first agent. A failure is left out once that check has passed. */
  baseline?: CheckResult[];
  /** The checks that have passed only when they were run again. */
  flakyChecks?: string[];
  /** The tool calls that were denied in the latest start: how many, and a sample. */
  denied?: { count: number; denials: Denial[] };
  /** A pipeline's other runs, latest first. */
  pastRuns: PastRun[];
}

/** What a run has spent since the last reset. */
export interface Costs {
  costUsd: number;
  /** Whether a call that gave no total is counted by the requests that were seen. */
  isLowerBound?: boolean;
  /** Calls that cannot be priced, and the shares of the cost cap that they are charged. */
  unpricedCalls: number;
  chargedUsd: number;
}

/** What one agent has done since the last reset. Each model that it was asked to use has totals of its own. */
export interface AgentTotals extends Caller {
  agent: string;
  /** The models that it says it has used. */
  models: string[];
  /** Attempts that counted, and those of them that were accepted. */
  attempts: number;
  accepted: number;
  reviews: number;
  costUsd: number;
  unpricedCalls: number;
}

export type OpenCall = Omit<EventOf<'call.counted'>, 'type' | 'time' | 'step'>;

export type PastRun = Pick<RunState, 'start' | 'end' | keyof Costs | 'steps' | 'agents'>;

/** How the protected files and settings of a run, or the protected files of one worktree, stand. */
export interface ProtectionState {
  /** What must not change, and a checkpoint that holds the protected files as they were then. */
  agreed?: Protection & { checkpoint: string };
  /** Files that match a protected pattern, but that checks write. */
  byproducts: string[];
  violations: Violation[];
  /** The steps whose agent or checks have run since the protection was last inspected. */
  uncheckedSteps: string[];
}

export interface WorktreeState extends ProtectionState {
  path: string;
  /** The commit that its files are changes to. */
  base: string;
  /** The keys of the steps whose work has been merged into it. */
  mergedWith: string[];
  /** The digests of other steps' checks that its work has broken, and must pass. */
  addedChecks: string[];
  /** The tree of a merge that may not be in the files yet. */
  pendingTree?: string;
  /** The files whose conflicts are open, and git's account of them until an agent has had it. */
  conflicts: string[];
  messages: string[];
  /** A commit from elsewhere that it is to merge, and the tree that git made of that, conflicts and all. */
  incoming?: { commit: string; tree: string };
  /** A commit of its work that may be on the branch already. */
  landing?: { commit: string; parent: string };
}

export interface StepState extends StepOutline {
  status: 'pending' | 'running' | 'skipped' | Outcome;
  /** Attempts that counted. */
  attempts: number;
  /** How many of them were judged and fell short, since it was last done. */
  rejections?: number;
  /** Who made its latest attempt, and who made its latest call, which may be a review. */
  worker?: Caller;
  caller?: Caller;
  /** When its wait for an agent ends. */
  waitingUntil?: string;
  /** When its latest attempt began. */
  startedAt?: string;
  /** When this start or an earlier one first worked on it, and when it was done. */
  begunAt?: string;
  doneAt?: string;
  /** The commit that it landed as. */
  landed?: { commit: string; parent: string };
  /** For a pipeline's step: its folder, and what it handed on. */
  path?: string;
  delivered?: Pick<EventOf<'step.delivered'>, 'changes' | 'artifacts'>;
  /** Why it last ended, if it ended badly. */
  reason?: string;
  /** How far the open attempt has come, if one is open. */
  stage?: 'agent' | 'checks' | 'review';
  openCall?: OpenCall;
  /** What a worker is doing for it, or is about to. */
  job?: JobState;
  /** Where its proven work stands in the landing queue, while it is there. */
  queued?: EventOf<'step.queued'>['stage'];
  /** The checkpoint from before the step's first attempt, and the latest one. */
  firstCheckpoint?: string;
  checkpoint?: string;
  /** The files that its agents changed, or null when they are too many to list. */
  touched: string[] | null;
  /** The latest progress that any of its agents reported. */
  progress?: Progress;
  /** The latest agent's work. */
  work?: Work;
  /** The latest result of each check that has run. */
  results: CheckResult[];
  /** The concerns that its work raises, and those of work that it has landed before. */
  concerns?: Concern[];
  landedConcerns?: { concerns: Concern[]; isReviewed: boolean };
  /** The open attempt's latest review, which may have no answer. */
  review?: Review;
  /** The latest answer that still applies. */
  verdict?: Verdict;
  /** The last few attempts, oldest first. */
  history: PastAttempt[];
  /** Whether a note of the user's has come since its latest attempt began. */
  hasUnreadNote?: boolean;
  streaks: Streaks;
  /** A phase as it was before an undo. Until the next start, undoing that undo brings it back. */
  beforeUndo?: StepState;
}

interface JobState extends Pick<EventOf<'job.queued'>, 'id' | 'kind' | 'agent' | 'rules'> {
  /** The last of the job's events that must not be recorded twice. */
  reached?: 'attempt.started' | 'agent.finished' | 'review.started' | 'review.finished';
  /** Whether a note has come since the job was queued, so that its agent lacks it. */
  lacksNote?: boolean;
}

/** What a later agent is told of an earlier one. */
interface PastAttempt {
  attempt: number;
  summary: string;
  files: string[];
  fileCount: number;
  /** Why it was not the last. */
  result?: string;
  isUndone?: boolean;
}

/** What counts towards giving up. Every start begins these afresh. */
export interface Streaks {
  /** Attempts that count towards a phase's budget. One whose work was then merged does not. */
  spent: number;
  /** Error-free attempts in a row without work, and what they said stood in their way. */
  idle: number;
  blockers: string[];
  denials: Denial[];
  denialCount?: number;
  /** Agents in a row that ended badly, and did no work. */
  crashes: number;
  /** Calls in a row in which the agent could not run. */
  refusals: number;
  /** Claims of completion in a row that failed in the same way, and a digest of that way. */
  repeats?: { count: number; failure: string };
  failedReviews: number;
  unansweredReviews: number;
  /** Limits and outages in a row, and when the first of them came. */
  waits: number;
  waitingSince?: string;
}

/** The state of an empty journal. */
export function newRunState(): RunState {
  return {
    begun: false,
    costUsd: 0,
    unpricedCalls: 0,
    chargedUsd: 0,
    steps: [],
    agents: [],
    unavailable: {},
    isPaused: false,
    notes: [],
    violations: [],
    byproducts: [],
    uncheckedSteps: [],
    worktrees: {},
    pastRuns: [],
  };
}

/** Whether every step is done, in the engine's sense. */
export function isDone({ steps }: RunState): boolean {
  return steps.length > 0 && steps.every(isSettled);
}

/** Whether nothing more is to be done for a step. */
export function isSettled({ status }: StepState): boolean {
  return status === 'completed' || status === 'skipped';
}

/** How the protected files stand where a step works: in its worktree, or else in the project. */
export function protectionOf(run: RunState, { key }: { key: string }): ProtectionState {
  return run.worktrees[key] ?? run;
}

/** `Phase 2: API`, or a goal's title. */
export function nameOf({ label, title }: Pick<StepOutline, 'label' | 'title'>): string {
  return label && label !== title ? `${label}: ${title}` : title;
}

/** Whether the run is of a plan or a pipeline, and so has steps to tell apart. */
export function hasManySteps(run: Pick<RunState, 'start'> | undefined): boolean {
  return (run?.start?.source.kind ?? 'goal') !== 'goal';
}

/** The violations that stand anywhere in a run. */
export function allViolations(run: RunState): Violation[] {
  return [run, ...Object.values(run.worktrees)].flatMap((it) => it.violations);
}

/** The costs of a run that is not live. A call that is still open was killed with it. */
export function costsOf(run: Costs & Pick<RunState, 'steps'>): Costs {
  const open = run.steps.filter(({ stage }) => stage === 'agent' || stage === 'review');
  const priced = open.filter(({ openCall }) => openCall?.costUsd !== undefined).length;
  return {
    costUsd: run.costUsd,
    isLowerBound: run.isLowerBound || priced > 0,
    unpricedCalls: run.unpricedCalls + open.length - priced,
    chargedUsd: run.chargedUsd,
  };
}

/** What counts towards the cost cap. */
export function countedUsd({ costUsd, chargedUsd }: Pick<Costs, 'costUsd' | 'chargedUsd'>): number {
  return Number((costUsd + chargedUsd).toFixed(8));
}
