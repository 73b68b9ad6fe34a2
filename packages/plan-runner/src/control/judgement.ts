import {
  type CheckResult,
  type Ending,
  IterateError,
  type RunOptions,
  type Verdict,
} from '@ci/schema';
import type { AgentRef } from '@ci/schema/internal';
import { describeEnding } from '@ci/status/internal';
import type { Settings } from '../model/settings.js';

/** What `validateGoal` and `verifyGoal` found. */
export interface Judgement extends Verdict {
  checks: CheckResult[];
  /** The estimated cost. It does not count towards the run's cost cap. */
  costUsd: number;
  reportPath: string;
}

/**
 * The reviewers for `validate` and `verify`. No agent works in those commands, so `--model` applies
 * to the first reviewer.
 */
export function reviewersOf({ agents }: Settings, { model }: RunOptions = {}): AgentRef[] {
  return agents.review.map((it, index) => (index === 0 && model ? { ...it, model } : it));
}

/**
 * The error for a review that gave no verdict, which is neither a pass nor a fail. A person is
 * waiting, so these commands do not wait for a usage limit to reset.
 */
export function noVerdict(ending: Ending): IterateError {
  if (ending.kind === 'interrupted')
    return new IterateError('INTERRUPTED', 'Interrupted', { hint: 'No report was written.' });
  const hint = ending.kind === 'fatal' ? ending.hint : 'Nothing was judged. Run the command again.';
  return new IterateError('NO_VERDICT', `No verdict: the agent ${describeEnding(ending)}`, {
    hint,
  });
}
