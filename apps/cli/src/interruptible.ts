import { IterateError } from '@ci/schema';

export const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Turns a signal into an abort, so that the work can clean up. The same signal a second time ends
 * the process.
 */
export async function interruptible<Result>(
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  for (const name of SIGNALS) process.once(name, abort);
  try {
    return await work(stop.signal);
  } catch (cause) {
    if (!stop.signal.aborted) throw cause;
    throw new IterateError('INTERRUPTED', 'Interrupted', {
      hint: 'Nothing was left half done.',
      cause,
    });
  } finally {
    for (const name of SIGNALS) process.off(name, abort);
  }
}
