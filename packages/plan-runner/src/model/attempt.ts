import type { AgentActivity, AgentResult, Spending } from '@ci/agent';
import type { Caller, CheckResult, Concern, Denial, Review, Violation, Work } from '@ci/schema';
import type { ProtectionState, StepState } from '@ci/status/internal';
import type { Check } from './check.js';
import type { Emit } from './event-log.js';
import type { Settings } from './job.js';
import type { AgentRef, Step } from './step.js';

/** Runs attempts, for every kind of step. */
export interface Executor {
  /** Returns undefined if the attempt was stopped before an agent began. */
  run(spec: AttemptSpec, io: AttemptIo): Promise<Candidate | undefined>;
}

/** The whole input of one attempt. It is plain JSON, and refers to file contents by git ids. */
export interface AttemptSpec {
  step: Step;
  attempt: number;
  /** The agent that does the work, unless the attempt resumes after its work. */
  agent: AgentRef;
  /** The environment variables that tell an agent its workspace, step and attempt. */
  env: Record<string, string>;
  checks: Check[];
  /**
   * Set for the last step to land: all checks of the run's result. They can begin as soon as its
   * tree is known.
   */
  finalChecks?: Check[];
  /** Whether claimed work may go unchecked to the landing queue, which checks it together with what lands before it. */
  mayLeaveChecks?: boolean;
  settings: Pick<
    Settings,
    | 'branch'
    | 'commit'
    | 'mode'
    | 'protect'
    | 'freeze'
    | 'allow'
    | 'sandbox'
    | 'skipPermissions'
    | 'idleTimeoutMs'
    | 'verification'
  >;
  /** What earlier attempts did, and why they did not finish the step. */
  past: Pick<
    StepState,
    'work' | 'results' | 'verdict' | 'history' | 'progress' | 'touched' | 'concerns'
  >;
  /**
   * The results of the step's checks before the run's first agent. A failure is left out once that
   * check has passed.
   */
  baseline: CheckResult[];
  /** Whether to run the checks before the agent, because this is the run's first attempt. */
  takesBaseline?: boolean;
  /** A sample of the tool calls that have been denied in this start. */
  denials: Denial[];
  /** The commit or checkpoint from before the step's work. Absent if that work has not begun. */
  base?: string;
  /** The steps that this step depends on. */
  dependencies: { name: string; summary?: string; files: string[] }[];
  /** What has been merged into the step's files since the step began. */
  merge?: { others: string[]; conflicts: string[]; messages: string[] };
  protection: ProtectionState;
  /** Set when an open attempt is resumed: the stage that it had reached. */
  resume?:
    | { stage: 'agent'; checkpoint?: string; spending: Spending; caller?: Caller }
    | { stage: 'proof'; work: Work; review?: Review; checks: CheckResult[] };
}

/** What an attempt needs from the coordinator, which JSON cannot carry. */
export interface AttemptIo {
  /** Aborts when the run stops, or the user restarts the attempt. */
  signal: AbortSignal;
  emit: Emit;
  onActivity(this: void, activity: AgentActivity | { kind: 'prompt'; text: string }): void;
  /** Called after each agent and each round of checks, since both can change protected files and settings. */
  onInspection(inspection: Inspection): Promise<void>;
  /** Reads the user's current notes. */
  readNotes(): string[];
  /**
   * Waits until a reviewer is available. Returns undefined if a review is no longer wanted, or
   * cannot be paid for.
   */
  chooseReviewer(): Promise<AgentRef | undefined>;
  spend(call: PaidCall): Promise<AgentResult>;
}

/** Runs an agent with its share of the cost cap, which is undefined when there is no cap. */
export type PaidCall = (account: {
  shareUsd: number | undefined;
  onSpending: (spending: Spending) => void;
}) => Promise<AgentResult>;

/** The result of comparing the protected files with what was agreed. */
export interface Inspection {
  violations: Violation[];
  /** New files that match a protected pattern, and that a check has turned out to write. */
  byproducts: string[];
}

/**
 * What an attempt returns: a tree of files, with the checks and the verdict that were given on it.
 * Plain JSON.
 */
export interface Candidate {
  attempt: number;
  tree: string;
  work: Work;
  /** The commands that must pass. `checks` holds the results of those that have run. */
  required: string[];
  checks: CheckResult[];
  /** Whether the checks are left to the landing queue. The candidate is then proven only once it has landed. */
  isUnchecked?: boolean;
  /** For work with no claim: the checks that failed before the step began, and pass now. */
  fixedChecks?: string[];
  /** The checks that still cannot be found, although the agent was told that they were missing. */
  stillMissing?: string[];
  concerns?: Concern[];
  /** Whether the step changed no file and has no check of its own, so that its checks say nothing of it. */
  isUntested?: boolean;
  violations: Violation[];
  /** The files that still hold conflict markers. */
  conflicts: string[];
  review?: Review;
  /** Whether the checks or the review were stopped, or never allowed to begin. */
  isCutShort?: boolean;
}
