import { type Check, recordingBaseline } from '../model/check.js';
import type { Emit } from '../model/event-log.js';
import type { CheckoutPool } from './checkout-pool.js';
import type { Shell } from './shell.js';

interface Parts {
  checkouts: CheckoutPool;
  shell: Shell;
  emit: Emit;
  signal: AbortSignal;
}

/**
 * How long the baseline goes on after a real check needs its turn. It is long enough for a missing
 * check to fail.
 */
const GRACE_MS = 250;

/**
 * Runs the baseline checks in one clean checkout while the first agents work. It stops when a check
 * of their work has to wait.
 */
export async function takeSideBaseline(
  checks: Check[],
  tree: string,
  { checkouts, shell, emit, signal }: Parts,
): Promise<void> {
  const [first] = checks;
  if (!first) return;
  const preempted = new AbortController();
  for (const need of [shell.contention, checkouts.contention])
    need.addEventListener('abort', () => setTimeout(() => preempted.abort(), GRACE_MS).unref());
  const untilPreempted = AbortSignal.any([signal, preempted.signal]);
  const subject = { tree, needsOwnSetup: false, installers: [] };
  emit({
    type: 'baseline.started',
    step: first.step,
    checks: checks.map(({ command }) => command),
  });

  await checkouts.use({ subject, check: first, signal }, async (checkout) => {
    for (const check of checks) {
      const outcome = await checkout.run(
        subject,
        { first: [], check, wantsWrites: false },
        untilPreempted,
      );
      if (!outcome || signal.aborted) return;
      recordingBaseline(emit).finished(check, outcome.result);
    }
  });
}
