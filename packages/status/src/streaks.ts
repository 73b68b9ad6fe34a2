import type { Ending, EventOf } from '@ci/schema';
import type { Streaks } from './run-state.js';

export const NO_STREAKS: Streaks = {
  spent: 0,
  idle: 0,
  blockers: [],
  denials: [],
  crashes: 0,
  refusals: 0,
  failedReviews: 0,
  unansweredReviews: 0,
  waits: 0,
};

/**
 * Counts the claims in a row that failed in the same way. A crash or a wait between two claims does
 * not break the streak.
 */
export function countRepeats(
  streaks: Streaks,
  { decision, failure, nextAgent }: EventOf<'attempt.finished'>,
): Streaks {
  if (decision.kind === 'retry' || decision.kind === 'wait' || nextAgent) return streaks;
  const earlier = streaks.repeats?.failure === failure ? (streaks.repeats?.count ?? 0) : 0;
  return { ...streaks, repeats: failure ? { count: earlier + 1, failure } : undefined };
}

export function countServiceFaults(earlier: Streaks, ending: Ending, time: string): Streaks {
  const streaks = { ...earlier, refusals: ending.kind === 'fatal' ? earlier.refusals + 1 : 0 };
  if (ending.kind !== 'usage-limit' && ending.kind !== 'outage')
    return { ...streaks, waits: 0, waitingSince: undefined };
  // Waiting for a known reset time is a separate wait. Any later wait is timed from that reset.
  const resetsAt = ending.kind === 'usage-limit' ? ending.resetsAt : undefined;
  if (resetsAt && resetsAt > time) return { ...streaks, waits: 0, waitingSince: resetsAt };
  return { ...streaks, waits: streaks.waits + 1, waitingSince: streaks.waitingSince ?? time };
}

/**
 * Clears the previous agent's streaks when another agent takes a step over. The step's attempts
 * stay spent.
 */
export function afterHandOver(
  streaks: Streaks,
  { nextAgent, isRejected, time }: EventOf<'attempt.finished'>,
): Streaks {
  if (!nextAgent) return streaks;
  if (isRejected) return { ...NO_STREAKS, spent: streaks.spent };
  // An outage that hits every agent is one wait, so `waitingSince` is cleared only if it is a
  // future reset time.
  const waitingSince = (streaks.waitingSince ?? '') > time ? undefined : streaks.waitingSince;
  return { ...streaks, waitingSince, waits: 0, refusals: 0, unansweredReviews: 0 };
}
