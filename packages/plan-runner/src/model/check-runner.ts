import type { CheckResult } from '@ci/schema';
import type { Check } from './check.js';

/** Runs one check in a clean checkout, here or on a worker. Gives undefined if it was cut short. */
export type CheckRunner = (
  subject: Subject,
  task: CheckTask,
  signal: AbortSignal,
) => Promise<CheckOutcome | undefined>;

export interface CheckTask {
  /** The checks that must have run in the same checkout before it. */
  first: Check[];
  check: Check;
  wantsWrites: boolean;
}

/** What a checkout is to hold. */
export interface Subject {
  tree: string;
  /** The message with which the tree would land. Without it, that is the tip's. */
  message?: string;
  /** Whether the setup must have run on this very tree, and not on an earlier one. */
  needsOwnSetup: boolean;
  /** The keys of the steps whose dependency folders it gets. */
  installers: string[];
}

export interface CheckOutcome {
  result: CheckResult;
  /** The tree with the check's changes to committed files, its deletions apart, if it made any and they were asked for. */
  written?: string;
  hadOwnSetup: boolean;
  /** The checks whose output was in the folder when it began. */
  after: string[];
  /** Whether it left files that a later check could read. Undefined if it could have, unseen, among the setup's. */
  leftFiles?: boolean;
}
