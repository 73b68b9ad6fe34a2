import type {
  Caller,
  CheckResult,
  Concern,
  Denial,
  EventOf,
  Evidence,
  EvidenceLevel,
  GateFinding,
  Outcome,
  Progress,
  Protection,
  Review,
  StepOutline,
  Verdict,
  Violation,
  Work,
} from '@ci/schema';
import type { Comparison, Measurement } from '@ci/schema/internal';
import { type Incoming, RUN_KINDS, type SourceFields } from '@ci/schema/internal';

/** The state that a journal's events fold to. Its size does not grow with the number of attempts. */
export interface RunState extends ProtectionState, Costs {
  /** Whether the run has started since the last reset. */
  begun: boolean;
  /** The latest start, and how it ended if it has. */
  start?: EventOf<'run.started'>;
  end?: EventOf<'run.finished'>;
  steps: StepState[];
  agents: AgentTotals[];
  isPaused: boolean;
  /** When the latest wait for the service, or backoff, ends. It is cleared when a call begins. */
  waitingUntil?: string;
  /** The agents whose latest call in this start met a limit, an outage or a refusal, by `NAME` or `NAME:MODEL`. */
  unavailable: Record<string, { until?: string } | undefined>;
  /** The notes from the user, or from a pull request's reviewers and CI, oldest first. */
  notes: NoteState[];
  /**
   * The protected files of the latest `terms.agreed`. The next such event may record only how its
   * files differ from these.
   */
  lastAgreedFiles?: Protection['files'];
  /** The branch that this workspace made, the commit that it began at, and its last known commit. */
  branch?: {
    name: string;
    base: string;
    tip: string;
    baseBranch?: string;
    isFromBeforeReset?: boolean;
  };
  /** The worktrees of the steps that have not landed, by step key. A reset keeps them. */
  worktrees: Record<string, WorktreeState>;
  /** How the checks ended before the first agent. A failure is left out once that check has passed. */
  baseline?: CheckResult[];
  /** Whether the latest work that was judged changed any test. */
  hasChangedTests?: boolean;
  /** Whether a start has had `--auto`, and none since has had `--no-auto`. */
  isAuto?: boolean;
  /** The checks that have passed only when they were run again. */
  flakyChecks?: string[];
  /** The tool calls that were denied in the latest start: how many, and a sample. */
  denied?: { count: number; denials: Denial[] };
  /** A pipeline's other runs, latest first. */
  pastRuns: PastRun[];
}

export interface NoteState extends Pick<EventOf<'note.received'>, 'id' | 'addressee'> {
  /** Whether no agent has been given the note yet. */
  isUnread?: boolean;
}

/** The notes that came for a step after its agent was given its prompt. */
export interface MissedNotes {
  ids: string[];
  /** Whether they keep the attempt from finishing the step, even if its work is proven. */
  voidsAttempt?: boolean;
}

/** What a run has spent since the last reset. */
export interface Costs {
  costUsd: number;
  /**
   * Whether `costUsd` may be too low, because a call reported no total and was priced from the
   * requests seen.
   */
  isLowerBound?: boolean;
  /** The number of calls that cannot be priced, and what they are charged against the cost cap. */
  unpricedCalls: number;
  chargedUsd: number;
}

/** What one agent has done since the last reset. Each model that it was asked to use has totals of its own. */
export interface AgentTotals extends Caller {
  agent: string;
  /** The models that the agent says it has used. */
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

/** The state of a run's protected files and settings, or of one worktree's protected files. */
export interface ProtectionState {
  /** What must not change, and a checkpoint that holds the protected files as they were then. */
  agreed?: Protection & { checkpoint: string };
  /** Files that match a protected pattern, but that checks write. */
  byproducts: string[];
  violations: Violation[];
  /** The ids of the steps whose agent or checks have run since the protection was last inspected. */
  uncheckedSteps: string[];
}

export interface WorktreeState extends ProtectionState {
  /** Absent while the step's work is only in its checkpoints, as on workers. */
  path?: string;
  /** The commit that the worktree's changes are based on. */
  base: string;
  /** Set while `base` is no commit of the branch, but one with the unproven work of other steps. */
  ahead?: EventOf<'step.placed'>['ahead'];
  /** The keys of the steps whose work has been merged into the worktree. */
  mergedWith: string[];
  /** The digests of other steps' checks that this step's work has broken, and must now pass. */
  addedChecks: string[];
  /** The tree of a merge that may not have been written to the worktree's files yet. */
  pendingTree?: string;
  /**
   * The files with unresolved conflicts, and git's messages about them until an agent has seen
   * those.
   */
  conflicts: string[];
  messages: string[];
  /** An outside commit that is being merged, and the tree that git made of it, conflicts included. */
  incoming?: { commit: string; tree: string; hasConflicts: boolean };
  /** A commit of the step's work that is being landed, and may be on the branch already. */
  landing?: { commit: string; parent: string };
}

export interface StepState extends StepOutline {
  status: 'pending' | 'running' | 'skipped' | Outcome;
  /** The number of attempts that counted. */
  attempts: number;
  /** How many attempts were judged and rejected since the step was last done. */
  rejections?: number;
  /** The agent of the latest attempt, and the agent of the latest call, which may be a review. */
  worker?: Caller;
  caller?: Caller;
  /** When the step's wait for an agent ends. */
  waitingUntil?: string;
  /** When the latest attempt began. */
  startedAt?: string;
  /** When the step's first attempt began, in this start or an earlier one, and when it was done. */
  begunAt?: string;
  doneAt?: string;
  /** The commit that the step landed as. */
  landed?: { commit: string; parent: string };
  /** For a pipeline's step: its folder, and the changes and artifacts that it delivered. */
  path?: string;
  delivered?: Pick<EventOf<'step.delivered'>, 'changes' | 'artifacts'>;
  /** Why the step last ended, if it ended badly. */
  reason?: string;
  /** How far the open attempt has come, if one is open. */
  stage?: 'agent' | 'checks' | 'review';
  openCall?: OpenCall;
  /** The step's job, while that is queued or a worker is doing it. */
  job?: JobState;
  /** The step's stage in the landing queue, while its proven work is there. */
  queued?: EventOf<'step.queued'>['stage'];
  /** The checkpoint from before the step's first attempt, and the latest one. */
  firstCheckpoint?: string;
  checkpoint?: string;
  /** The files that the step's agents changed, or null when they cannot all be listed. */
  touched: string[] | null;
  /** The latest progress that any of the step's agents reported. */
  progress?: Progress;
  /** The latest agent's work. */
  work?: Work;
  /** The latest result of each check that has run. */
  results: CheckResult[];
  /** The concerns that the step's current work raises, and those of work that it landed earlier. */
  concerns?: Concern[];
  landedConcerns?: { concerns: Concern[]; isReviewed: boolean };
  /** What the checks said of the latest work that passed them, and the attempt that did it. */
  evidence?: Evidence & { attempt: number; digest: string };
  /** The checkpoint and the time at which the first agent began since the step was last done. */
  old?: { checkpoint: string; at: string };
  /** What saw the work, when the step was last done. */
  level?: EvidenceLevel;
  /** The attempt whose work went back to its agent for mutants that survived, which work does only once. */
  returnedAttempt?: number;
  /** The tests that the agent must put back, because they are frozen while the checks fail without its work. */
  frozenEdits?: Violation[];
  /** What keeps the step's work from landing. */
  gateFindings?: GateFinding[];
  /** The open attempt's latest review, which may have no answer. */
  review?: Review;
  /** The latest verdict that still applies. */
  verdict?: Verdict;
  /** The last few attempts, oldest first. */
  history: PastAttempt[];
  missedNotes?: MissedNotes;
  /** Whether the step was reopened for a note, so that a reviewer must judge its work. */
  isForNote?: boolean;
  /** The commit from elsewhere that the step is to merge, until the step has landed. */
  toMerge?: Incoming;
  streaks: Streaks;
  /** Present if the step's goal is a number. */
  search?: Search;
  /** A phase's state before an undo. Until the next start, a redo restores it. */
  beforeUndo?: StepState;
}

/** How far the search for a better number has come. */
export interface Search {
  /** The measure's number at the start, and its number on the branch now. */
  first?: number;
  best?: number;
  /** Whether the branch has reached the target. It is absent while the branch needs to be measured. */
  isAtTarget?: boolean;
  /** Whether the branch's number has ever differed between two runs. */
  hasVaried?: boolean;
  /** How many runs of the command there have been, and how long they took in all. */
  runs: number;
  measuringMs: number;
  tried: number;
  kept: number;
  /** The tries, oldest first. Beyond a limit, the oldest that were not kept are left out. */
  tries: Try[];
  /** The numbers that have been read for the latest measurement, which may be unfinished. */
  readings?: { key: string; values: number[][] };
  /** What the latest try measured. */
  measurement?: Measurement;
  /** The branch against its base, measured afresh. */
  closing?: Measurement;
  /** What proved the latest gain. */
  proof?: Pick<StepState, 'work' | 'results' | 'verdict' | 'evidence'>;
  /** Why the search has ended, if it has. */
  ending?: string;
}

/** One idea, and what became of it. */
export interface Try {
  attempt: number;
  idea: string;
  isKept: boolean;
  result: string;
  comparison?: Comparison;
}

interface JobState extends Pick<EventOf<'job.queued'>, 'id' | 'kind' | 'agent' | 'rules'> {
  /** The latest of these events that the job has recorded. None of them may be recorded twice. */
  reached?: 'attempt.started' | 'agent.finished' | 'review.started' | 'review.finished';
  /** The notes that have come since the job was queued. */
  missedNotes?: MissedNotes;
}

/** What a later agent is told about an earlier attempt. */
interface PastAttempt {
  attempt: number;
  summary: string;
  files: string[];
  fileCount: number;
  /** Why the attempt did not finish the step. */
  result?: string;
  isUndone?: boolean;
}

/** The counters that decide when to give up on a step. Every start resets them. */
export interface Streaks {
  /** Attempts that count towards a phase's budget. A merge with other work refunds an attempt. */
  spent: number;
  /**
   * Attempts in a row that ended well but did no work, and the blockers and denials that they
   * reported.
   */
  idle: number;
  blockers: string[];
  denials: Denial[];
  denialCount?: number;
  /** Agents in a row that ended badly, and did no work. */
  crashes: number;
  /** Calls in a row in which the agent could not run. */
  refusals: number;
  /** Claims of completion in a row that failed in the same way, and a digest of that failure. */
  repeats?: Repeats;
  failedReviews: number;
  unansweredReviews: number;
  /** Limits and outages in a row, and when the first of them came. */
  waits: number;
  waitingSince?: string;
}

export interface Repeats {
  count: number;
  failure: string;
  /** The timings in the failure's output, with null for each that has not fallen from every claim to the next. */
  falling: (number | null)[];
  /** How many times in a row one of them has fallen. */
  falls: number;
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

/** Whether every step is completed or skipped. */
export function isDone({ steps }: RunState): boolean {
  return steps.length > 0 && steps.every(isSettled);
}

/** The steps that the goal, plan or pipeline lists, without those that the run has added. */
export function listedSteps(run: Pick<RunState, 'steps'> | undefined): StepState[] {
  return run?.steps.filter(({ added }) => !added) ?? [];
}

/** Whether nothing more is to be done for a step. */
export function isSettled({ status }: StepState): boolean {
  return status === 'completed' || status === 'skipped';
}

/** The protection state of the place where a step works: its worktree, or else the project. */
export function protectionOf(run: RunState, { key }: { key: string }): ProtectionState {
  return run.worktrees[key] ?? run;
}

/** `Phase 2: API`, or a goal's title. */
export function nameOf({ label, title }: Pick<StepOutline, 'label' | 'title'>): string {
  return label && label !== title ? `${label}: ${title}` : title;
}

/** Whether the run is of a plan or a pipeline, and so has steps to tell apart. */
export function hasManySteps(run: Pick<RunState, 'start'> | undefined): boolean {
  return RUN_KINDS[sourceOfRun(run).kind].hasManySteps;
}

/** What a run was made from. A workspace that has never run holds a goal. */
export function sourceOfRun(run: Pick<RunState, 'start'> | undefined): SourceFields {
  return run?.start?.source ?? { kind: 'goal' };
}

/** The current violations of a run and of all its worktrees. */
export function allViolations(run: RunState): Violation[] {
  return [run, ...Object.values(run.worktrees)].flatMap((it) => it.violations);
}

/** The costs of a run that is not live. A call that is still open was killed with the runner. */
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
  return addRounded(costUsd, chargedUsd);
}

/** Adds two amounts and rounds the sum, so that floating-point errors do not build up. */
export function addRounded(a: number, b: number): number {
  return Number((a + b).toFixed(8));
}

/** The branch that a run is meant for, once the run has begun and so has fixed it. */
export function fixedBaseOf(
  run: Pick<RunState, 'begun' | 'branch'> | undefined,
): string | undefined {
  return run?.begun && !run.branch?.isFromBeforeReset ? run.branch?.baseBranch : undefined;
}
