import type { AgentActivity, AgentResult, Spending } from '@ci/agent';
import type { Caller, CheckResult, Concern, Denial, Review, Violation, Work } from '@ci/schema';
import type { ProtectionState, StepState } from '@ci/status/internal';
import type { Check } from './check.js';
import type { Emit } from './event-log.js';
import type { Settings } from './job.js';
import type { AgentRef, Step } from './step.js';

/** Makes attempts, for every kind of step. */
export interface Executor {
  /** Gives undefined if it was stopped before an agent began. */
  run(spec: AttemptSpec, io: AttemptIo): Promise<Candidate | undefined>;
}

/** All that one attempt is told. Plain JSON, with content named by git ids. */
export interface AttemptSpec {
  step: Step;
  attempt: number;
  /** Who works, if work is still to be done. */
  agent: AgentRef;
  /** The variables that tell an agent where it is. */
  env: Record<string, string>;
  checks: Check[];
  /** For the last step to land: all checks of the result, which can begin as soon as its tree is known. */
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
  /** What earlier attempts did, and why they were not the last. */
  past: Pick<
    StepState,
    'work' | 'results' | 'verdict' | 'history' | 'progress' | 'touched' | 'concerns'
  >;
  /** How its checks ended before the run's first agent. A failure is left out once that check has passed. */
  baseline: CheckResult[];
  /** Whether the checks are to run before its agent does, because it is the run's first. */
  takesBaseline?: boolean;
  /** A sample of the tool calls that have been denied in this start. */
  denials: Denial[];
  /** The commit or checkpoint from before the step's work, if it has begun. */
  base?: string;
  /** The steps that it builds on. */
  dependencies: { name: string; summary?: string; files: string[] }[];
  /** What has been merged into its files since it began. */
  merge?: { others: string[]; conflicts: string[]; messages: string[] };
  protection: ProtectionState;
  /** How far an attempt that is already open has come. */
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
  /** Is called after each agent and each round of checks, since both can change protected files and settings. */
  onInspection(inspection: Inspection): Promise<void>;
  /** The user's notes as they are this instant. */
  readNotes(): string[];
  /** Waits until a reviewer is available. Gives undefined if a review is no longer wanted, or cannot be paid for. */
  chooseReviewer(): Promise<AgentRef | undefined>;
  spend(call: PaidCall): Promise<AgentResult>;
}

/** Runs an agent with its share of the cost cap, which is undefined when there is no cap. */
export type PaidCall = (account: {
  shareUsd: number | undefined;
  onSpending: (spending: Spending) => void;
}) => Promise<AgentResult>;

/** How the protected files stand. */
export interface Inspection {
  violations: Violation[];
  /** New files that match a protected pattern, and that a check has turned out to write. */
  byproducts: string[];
}

/** What an attempt gives: a tree of files, with the checks and the verdict that were given on it. Plain JSON. */
export interface Candidate {
  attempt: number;
  tree: string;
  work: Work;
  /** The commands that must pass, and the results that there are. */
  required: string[];
  checks: CheckResult[];
  /** Whether its checks are left to the landing queue, so that it is proven only once it has landed. */
  isUnchecked?: boolean;
  /** For work with no claim: the checks that failed before the step began, and pass now. */
  fixedChecks?: string[];
  /** The checks that cannot be found, and that its agent was told the same of. */
  stillMissing?: string[];
  concerns?: Concern[];
  violations: Violation[];
  /** The files that still hold conflict markers. */
  conflicts: string[];
  review?: Review;
  /** Whether its checks or its review were stopped, or never allowed to begin. */
  isCutShort?: boolean;
}
