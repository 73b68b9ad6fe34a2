import type {
  Breach,
  CheckResult,
  Denial,
  EventOf,
  Outcome,
  Progress,
  Report,
  Review,
  StepOutline,
  Terms,
  Verdict,
} from '@ci/schema';

/** What a journal adds up to. Its size does not grow with the number of attempts. */
export interface RunState {
  /** Whether the run has started since the last reset. */
  begun: boolean;
  /** The latest start, and how it ended if it has. */
  start?: EventOf<'run.started'>;
  end?: EventOf<'run.finished'>;
  costUsd: number;
  /** Agent calls that ended before they said what they cost. */
  unpricedCalls: number;
  steps: StepState[];
  isPaused: boolean;
  /** When the latest wait for the service, or backoff, ends. */
  waitingUntil?: string;
  /** The ids of the user's notes, oldest first. */
  notes: string[];
  /** With a checkpoint that holds the protected files as they were agreed. */
  terms?: Terms & { checkpoint: string };
  /** Files that match a protected pattern, but that checks write. */
  byproducts: string[];
  breaches: Breach[];
  /** Whether an agent or a check has run since the terms were last checked. */
  termsUnchecked: boolean;
}

export interface StepState extends StepOutline {
  status: 'pending' | 'running' | Outcome;
  /** Attempts that counted. */
  attempts: number;
  /** When its latest attempt began. */
  startedAt?: string;
  /** How far the open attempt has come, if one is open. */
  stage?: 'agent' | 'checks' | 'review';
  /** From before the step's first attempt, and the latest one. */
  firstCheckpoint?: string;
  checkpoint?: string;
  /** The files that its agents changed, or null when they are too many to list. */
  touched: string[] | null;
  /** The latest that any of its agents reported. */
  progress?: Progress;
  /** The latest agent's work. */
  report?: Report;
  /** The latest result of each check, in the order of `checks`. */
  results: CheckResult[];
  /** The open attempt's latest review, which may have no answer. */
  review?: Review;
  /** The latest answer that still applies. */
  verdict?: Verdict;
  /** The last few attempts, oldest first. */
  history: PastAttempt[];
  /** Whether a note of the user's has come since its latest attempt began. */
  hasUnreadNote?: boolean;
  streaks: Streaks;
}

/** What a later agent is told of an earlier one. */
export interface PastAttempt {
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
  /** Error-free attempts in a row without work, and what they said stood in their way. */
  idle: number;
  blockers: string[];
  denials: Denial[];
  crashes: number;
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
    steps: [],
    isPaused: false,
    notes: [],
    breaches: [],
    byproducts: [],
    termsUnchecked: false,
  };
}

/** Whether every step is done, in the engine's sense. */
export function isDone({ steps }: RunState): boolean {
  return steps.length > 0 && steps.every((step) => step.status === 'completed');
}
