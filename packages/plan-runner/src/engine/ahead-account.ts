import { inRunOrder } from '@ci/backlog';
import type { EventOf } from '@ci/schema';
import { isSettled, type StepState } from '@ci/status/internal';

export type AheadAccount = NonNullable<EventOf<'run.finished'>['ahead']>;

/** One step's run ahead of its dependencies. Times are in epoch milliseconds. */
export interface Venture {
  begunAt: number;
  /** When its agent claimed completion, and when it could get no further without its dependencies. */
  claimedAt?: number;
  waitedAt?: number;
  /** Set if the work beneath it did not land as it was: the attempts that it had had, and the cost of the last. */
  fell?: { attempts: number; costUsd: number };
}

/**
 * What running ahead has saved and wasted. The saving is how much later the last step would have landed if each had
 * begun only once its dependencies had. Pure.
 */
export function accountFor(
  ventures: ReadonlyMap<string, Venture>,
  steps: StepState[],
): AheadAccount {
  const account = { wastedProofs: 0, wastedAttempts: 0, wastedUsd: 0 };
  const landings = new Map<string, { at: number; otherwise: number }>();
  const latest = (ids: Iterable<string>, which: 'at' | 'otherwise'): number =>
    [...ids].reduce((most, id) => Math.max(most, landings.get(id)?.[which] ?? 0), 0);

  for (const step of inRunOrder(steps)) {
    const readyAt = latest(step.dependsOn, 'at');
    const {
      begunAt = readyAt,
      claimedAt = begunAt,
      waitedAt = readyAt,
      fell,
    } = ventures.get(step.id) ?? {};
    const isWasted = fell && !(isSettled(step) && step.attempts === fell.attempts);
    if (isWasted) {
      account.wastedAttempts += 1;
      account.wastedUsd += fell.costUsd;
    } else if (fell) account.wastedProofs += 1;
    if (!step.doneAt) continue;
    const usefulUntil = isWasted ? begunAt : Math.min(readyAt, fell ? claimedAt : waitedAt);
    const gainedMs =
      Math.max(0, usefulUntil - begunAt) + latest(step.dependsOn, 'otherwise') - readyAt;
    const at = Date.parse(step.doneAt);
    landings.set(step.id, { at, otherwise: at + gainedMs });
  }
  return {
    savedMs: latest(landings.keys(), 'otherwise') - latest(landings.keys(), 'at'),
    ...account,
  };
}
