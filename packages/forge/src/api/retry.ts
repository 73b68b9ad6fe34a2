import { setTimeout as sleep } from 'node:timers/promises';
import { formatDuration, IterateError } from '@ci/schema';

/** How to retry when a forge is down or has a rate limit. */
export interface RetryPolicy {
  /** The first pause after a failure. Each later pause is twice as long as the last. */
  pauseMs: number;
  /** The longest wait for a rate limit. */
  maxWaitMs: number;
  /** Ends every wait. A request is still tried once, so that an interrupted run can be published. */
  signal?: AbortSignal;
  onWait?(this: void, message: string): void;
}

/** A temporary failure, which is worth a retry. */
export class Outage extends Error {}

const MAX_RETRIES = 5;

/** Runs an operation that is safe to repeat, and retries it a few times after an outage. */
export async function withRetries<Result>(
  retryPolicy: RetryPolicy,
  operation: () => Promise<Result>,
): Promise<Result> {
  for (let tries = 0; ; tries++) {
    try {
      return await operation();
    } catch (error) {
      if (!(error instanceof Outage)) throw error;
      const pauseMs = Math.min(retryPolicy.pauseMs * 2 ** tries, retryPolicy.maxWaitMs);
      if (tries < MAX_RETRIES && (await wait(retryPolicy, pauseMs, error.message))) continue;
      throw new IterateError('FORGE_UNREACHABLE', error.message, {
        hint: 'Run the same command again once the forge is back.',
        cause: error,
      });
    }
  }
}

/** Announces a wait, and waits. Returns false if the signal cut the wait short. */
export async function wait(
  { signal, onWait }: RetryPolicy,
  ms: number,
  why: string,
): Promise<boolean> {
  if (!signal?.aborted) onWait?.(`${why}. Trying again in ${formatDuration(ms)}`);
  return sleep(ms, true, { signal }).catch(() => false);
}
