import { type CheckResult, type Ending, IterateError, type Verdict } from '@ci/schema';
import { describeEnding } from '@ci/status/internal';

/** What `validateGoal` and `verifyGoal` found. */
export interface Judgement extends Verdict {
  checks: CheckResult[];
  /** An estimate. It does not count towards the run's cap. */
  costUsd: number;
  reportPath: string;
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
