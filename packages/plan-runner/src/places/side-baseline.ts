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

/** Long enough for a check that cannot be found to say so. */
const GRACE_MS = 250;

/** Runs checks on a tree in one clean checkout, while the first agents work. It gives way to any check of their work. */
export async function takeSideBaseline(
  checks: Check[],
  tree: string,
  { checkouts, shell, emit, signal }: Parts,
): Promise<void> {
  const [first] = checks;
  if (!first) return;
  const givingWay = new AbortController();
  for (const need of [shell.crowded, checkouts.scarce])
    need.addEventListener('abort', () => setTimeout(() => givingWay.abort(), GRACE_MS).unref());
  const untilCrowded = AbortSignal.any([signal, givingWay.signal]);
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
        untilCrowded,
      );
      if (!outcome || signal.aborted) return;
      recordingBaseline(emit).finished(check, outcome.result);
    }
  });
}
