import type { CheckResult } from '@ci/schema';
import type { Check } from './check.js';

/** Runs one check in a clean checkout, here or on a worker. Returns undefined if the check was cut short. */
export type CheckRunner = (
  subject: Subject,
  task: CheckTask,
  signal: AbortSignal,
) => Promise<CheckOutcome | undefined>;

export interface CheckTask {
  /** The checks that must have run in the same checkout before `check`. */
  first: Check[];
  check: Check;
  wantsWrites: boolean;
}

/** What a clean checkout must hold when a check runs in it. */
export interface Subject {
  tree: string;
  /** The commit message with which the tree would land. By default it is the message of the branch's tip. */
  message?: string;
  /** Whether the setup must have run on this very tree, and not on an earlier one. */
  needsOwnSetup: boolean;
  /** The keys of the steps whose dependency folders are copied into the checkout. */
  installers: string[];
}

export interface CheckOutcome {
  result: CheckResult;
  /**
   * The tree with the check's changes to committed files, except for deletions. Present only if
   * `wantsWrites` was set and the check changed something.
   */
  written?: string;
  hadOwnSetup: boolean;
  /** The checks whose output was already in the checkout when this check began. */
  after: string[];
  /**
   * Whether the check left files that a later check could read. Undefined if that is unknown,
   * because the files could be hidden among those that the setup made.
   */
  leftFiles?: boolean;
}
