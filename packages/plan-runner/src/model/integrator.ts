import type { Changes, CheckResult, Conclusion } from '@ci/schema';
import type { Candidate } from './attempt.js';
import type { Check } from './check.js';
import type { Place } from './place.js';
import type { Step } from './step.js';

/**
 * Gives steps their places, and turns their proven work into the run's result. In place there is nothing
 * to turn. On a branch it is the landing queue, and for a pipeline it writes mounts back.
 */
export interface Integrator {
  /** Readies the result, once the start is accepted. */
  begin(): Promise<void>;
  /** Gives a step its place, as it left it and with what has landed since. A conclusion ends the step. */
  enter(step: Step): Promise<Conclusion | undefined>;
  /** Like `enter`, but only in order to judge the work as it stands: nothing is merged, and nothing is kept. */
  visit?(step: Step): Promise<Conclusion | undefined>;
  /** The place of a step that has been entered. */
  placeOf(this: void, step: Step): Place;
  /** Is told which steps are next, at a moment when preparing for them delays no agent. */
  lookAhead?(next: Step[]): void;
  /** Adds a proven candidate to the result. `onWait` is called if it must wait for others. */
  submit(step: Step, candidate: Candidate, onWait: () => void): Promise<Landing>;
  /** The checks that a step which has ended badly leaves broken for the steps after it, though they passed before it. */
  findDamage?(step: Step): Promise<string[]>;
  /** Merges into the result what it must hold from elsewhere. If that conflicts, or needs a review, it says why a step must be reopened. */
  catchUp?(): Promise<string | undefined>;
  /** Runs the checks on exactly what is delivered, and gives those that fail. Gives undefined if it was cut short. */
  prove(): Promise<FailedCheck[] | undefined>;
  /** What the run has changed on balance, over all of its starts. */
  changes(): Promise<Changes['files']>;
  /** It may be called again. */
  close(): Promise<void>;
}

export type Landing =
  /** With the results of its checks, if they were left to the landing. */
  | { kind: 'landed'; checks?: CheckResult[] }
  /** Its checks were left to the landing, which could not prove it. It is to be checked by itself. */
  | { kind: 'unproven' }
  /** The work no longer holds beside what has landed meanwhile. The candidate says why. */
  | { kind: 'returned'; candidate: Candidate }
  | { kind: 'stopped'; conclusion: Conclusion }
  | { kind: 'interrupted' };

export interface FailedCheck {
  check: Check;
  result: CheckResult;
}
