import { inRunOrder } from '@ci/backlog';
import type { EventOf } from '@ci/schema';
import { isSettled, type StepState } from '@ci/status/internal';

export type AheadAccount = NonNullable<EventOf<'run.finished'>['ahead']>;

/** One step's run ahead of its dependencies. Times are in epoch milliseconds. */
export interface Venture {
  /** When its agent worked, if that ended in a claim of completion. */
  agent?: { from: number; to: number };
  hasSkippedProof?: boolean;
  /** Set if the step's foundation did not land as it was: the step's attempts by then, and the cost of the last. */
  fell?: { attempts: number; costUsd: number };
}

/**
 * What running ahead has saved and wasted. The saving is how much later the last step would have landed if each agent
 * and its checks had begun only once the step's dependencies had landed. It ignores that work which overlaps may slow
 * other work down. Pure.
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
    const { agent: { from = 0, to = 0 } = {}, hasSkippedProof, fell } = ventures.get(step.id) ?? {};
    const isWasted = fell && !(isSettled(step) && step.attempts === fell.attempts);
    if (isWasted) {
      account.wastedAttempts += 1;
      account.wastedUsd += fell.costUsd;
    } else if (fell && !hasSkippedProof) account.wastedProofs += 1;
    if (!step.doneAt) continue;
    const checksMs = fell ? 0 : step.results.reduce((sum, it) => sum + it.durationMs, 0);
    const earlyMs = isWasted || !to ? 0 : Math.max(0, Math.min(readyAt, to + checksMs) - from);
    const gainedMs = earlyMs + latest(step.dependsOn, 'otherwise') - readyAt;
    const at = Date.parse(step.doneAt);
    landings.set(step.id, { at, otherwise: at + gainedMs });
  }
  return {
    savedMs: latest(landings.keys(), 'otherwise') - latest(landings.keys(), 'at'),
    ...account,
  };
}
