import { type Ending, type EventOf, isCrash } from '@ci/schema';
import type { Repeats, Streaks } from './run-state.js';

const LEAST_FALL = { ms: 10, share: 0.05 };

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

/** Whether a call that ended this way counts as an attempt or a review. One that was cut short does not. */
export function isCounted(ending: Ending): boolean {
  return ending.kind === 'finished' || isCrash(ending);
}

/** Gives one attempt back to the step's budget. */
export function refundAttempt(streaks: Streaks): Streaks {
  return { ...streaks, spent: Math.max(0, streaks.spent - 1) };
}

/**
 * Counts the claims in a row that failed in the same way. A crash or a wait between two claims does
 * not break the streak.
 */
export function countRepeats(
  streaks: Streaks,
  { decision, failure, durations, nextAgent }: EventOf<'attempt.finished'>,
): Streaks {
  if (decision.kind === 'retry' || decision.kind === 'wait' || nextAgent) return streaks;
  return { ...streaks, repeats: addRepeat(streaks.repeats, { failure, durations }) };
}

/**
 * The streak after one more claim. A timing that falls clearly, twice in a row, is what the check measures, and so is
 * progress. One that wanders is only how long the check took.
 */
export function addRepeat(
  earlier: Repeats | undefined,
  { failure, durations = [] }: { failure?: string; durations?: number[] },
): Repeats | undefined {
  if (!failure) return undefined;
  if (earlier?.failure !== failure) return { count: 1, failure, falling: durations, falls: 0 };
  const falling = durations.map((ms, at) => {
    const before = earlier.falling[at] ?? 0;
    return before - ms >= Math.max(LEAST_FALL.ms, before * LEAST_FALL.share) ? ms : null;
  });
  const falls = falling.some((it) => it !== null) ? earlier.falls + 1 : 0;
  return { count: falls >= 2 ? 1 : earlier.count + 1, failure, falling, falls };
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
