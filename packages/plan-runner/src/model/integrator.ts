import type { Changes, CheckResult, Conclusion } from '@ci/schema';
import type { Step } from '@ci/schema/internal';
import type { Candidate } from './attempt.js';
import type { Checked } from './check.js';
import type { Place } from './place.js';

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
  enter(step: Step): Promise<Conclusion | undefined>;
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
  /**
   * Merges the upstream's new commits into the result. If they conflict, or need a review, it
   * returns the reason to reopen a step.
   */
  catchUp?(): Promise<string | undefined>;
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
