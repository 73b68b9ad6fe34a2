import {
  type CheckResult,
  type Ending,
  IterateError,
  type RunOptions,
  type Verdict,
} from '@ci/schema';
import { describeEnding } from '@ci/status/internal';
import type { Settings } from '../model/job.js';
import type { AgentRef } from '../model/step.js';

/** What `validateGoal` and `verifyGoal` found. */
export interface Judgement extends Verdict {
  checks: CheckResult[];
  /** An estimate. It does not count towards the run's cap. */
  costUsd: number;
  reportPath: string;
}

/** The run's reviewers. Nobody works in these commands, so their `--model` is for the first of those. */
export function judgesOf({ agents }: Settings, { model }: RunOptions = {}): AgentRef[] {
  return agents.review.map((it, index) => (index === 0 && model ? { ...it, model } : it));
}

/** No verdict is neither a pass nor a fail. Nobody waits for a limit here, since a person is waiting. */
export function noVerdict(ending: Ending): IterateError {
  if (ending.kind === 'interrupted')
    return new IterateError('INTERRUPTED', 'Interrupted', { hint: 'No report was written.' });
  const hint = ending.kind === 'fatal' ? ending.hint : 'Nothing was judged. Run the command again.';
  return new IterateError('NO_VERDICT', `No verdict: the agent ${describeEnding(ending)}`, {
    hint,
  });
}
