import type { Changes, CheckResult, Conclusion } from '@ci/schema';
import type { Step } from '@ci/schema/internal';
import type { Candidate } from './attempt.js';
import type { Checked } from './check.js';
import type { CheckRunner, CheckTask } from './check-runner.js';
import type { FurtherWork } from './job.js';
import type { Place, StepWork } from './place.js';

/**
 * Gives steps their places, and turns their proven work into the run's result. In place, the work
 * already is the result. On a branch it goes through the landing queue, and in a pipeline the
 * mounts are written back.
 */
export interface Integrator {
  /** Prepares the run's result, such as its branch. Called once the start is accepted. */
  begin(): Promise<void>;
  /**
   * Prepares a step's place, with its earlier work and what has landed since. Returns a conclusion
   * if the step must end.
   */
  enter(step: Step, foundation?: Foundation): Promise<Conclusion | undefined>;
  /** Called before each agent that works in a place that has been entered. */
  prepareForAgent?(step: Step): Promise<void>;
  /** Called once a step that was entered has ended, however it did. */
  leave?(step: Step): Promise<void>;
  /** Present on a branch. */
  stacking?: Stacking;
  /** Present on a branch. */
  works?: StepWorks;
  /** Present on a branch. */
  scales?: Scales;
  /** Like `enter`, but only in order to check the work as it stands: nothing is merged, and nothing is kept. */
  openForChecks?(step: Step): Promise<Conclusion | undefined>;
  /** The place of a step that has been entered. */
  placeOf(this: void, step: Step): Place;
  /** Called with the steps that come next, at a moment when preparing for them delays no agent. */
  lookAhead?(next: Step[]): void;
  /** Adds a proven candidate to the result. `onWait` is called if the candidate must wait for others. */
  submit(step: Step, candidate: Candidate, onWait: () => void): Promise<Landing>;
  /** The checks that passed before a failed step, and that its work has broken for the steps after it. */
  findBrokenChecks?(step: Step): Promise<string[]>;
  /** Merges what the base and the upstream have gained into the result. Returns the work that this leaves for an agent. */
  catchUp?(): Promise<FurtherWork | undefined>;
  /** Whether the step's checks pass on the result as it stands. */
  passesAlready?(step: Step): Promise<boolean>;
  /**
   * Runs the checks on exactly what is delivered. Returns those that fail, or undefined if they
   * were cut short.
   */
  prove(): Promise<Checked[] | undefined>;
  /** The net changes that the run has made, over all of its starts. */
  changes(): Promise<Changes['files']>;
  /** Releases what the integrator holds. It is safe to call twice. */
  close(): Promise<void>;
}

/** Work that an agent says is complete, as a change from the commit `base` to `tree`. */
export interface Claimed {
  step: Step;
  attempt: number;
  base: string;
  tree: string;
}

/** A commit that is on no branch: the branch's commit `from`, with the claimed work of the steps whose keys are in `of`. */
export interface Foundation {
  commit: string;
  from: string;
  of: string[];
}

/** Lets steps build on work that has not landed. */
interface Stacking {
  /** Merges the claims, in this order. Returns undefined if they conflict, or have all landed. */
  build(claims: Claimed[]): Promise<Foundation | undefined>;
  /** Moves a step's work from its foundation to the branch. Returns false instead if it has altered a protected file. */
  rebase(step: Step): Promise<boolean>;
}

/** Lets a step whose goal is a number measure trees, and drop its tries. */
export interface Scales {
  treeOf(commit: string): Promise<string>;
  /**
   * Waits until nothing else of the run works, and hands `body` a clean checkout for each tree. Returns undefined if
   * the run stops first.
   */
  hold<Result>(
    tasks: CheckTask[],
    body: (runners: CheckRunner[]) => Promise<Result>,
  ): Promise<Result | undefined>;
  /** Gives up the step's worktree, if it has one. */
  discard(step: Step): Promise<void>;
}

/** The work of the steps that have been entered. */
export interface StepWorks {
  workOf(step: Step): StepWork;
  /** Runs `body` while the step has a place, which it may only borrow. Returns undefined if the run stops first. */
  inCheckout<Result>(step: Step, body: () => Promise<Result>): Promise<Result | undefined>;
}

export type Landing =
  /** `checks` holds the results, if the candidate's checks were left to the landing queue. */
  | { kind: 'landed'; checks?: CheckResult[] }
  /** The landing queue could not prove an unchecked candidate, which must now be checked by itself. */
  | { kind: 'unproven' }
  /**
   * The work conflicts with what has landed meanwhile, or fails once merged with it. The candidate
   * says which.
   */
  | { kind: 'returned'; candidate: Candidate }
  | { kind: 'stopped'; conclusion: Conclusion }
  | { kind: 'interrupted' };
