import { setTimeout as sleep } from 'node:timers/promises';
import { formatDuration, IterateError } from '@ci/schema';

/** How long to bear with a forge. */
export interface Patience {
  /** The first pause after a failure. Each is twice the last. */
  pauseMs: number;
  /** The longest wait for a rate limit. */
  maxWaitMs: number;
  /** Ends every wait. A request is still tried once, so that an interrupted run can be published. */
  signal?: AbortSignal;
  onWait?(this: void, message: string): void;
}

/** A failure that may pass. */
export class Outage extends Error {}

const MOST_RETRIES = 5;

/** Does something that can be repeated, and again after each outage, for a while. */
export async function withRetries<Result>(
  patience: Patience,
  operation: () => Promise<Result>,
): Promise<Result> {
  for (let tries = 0; ; tries++) {
    try {
      return await operation();
    } catch (error) {
      if (!(error instanceof Outage)) throw error;
      const pauseMs = Math.min(patience.pauseMs * 2 ** tries, patience.maxWaitMs);
      if (tries < MOST_RETRIES && (await wait(patience, pauseMs, error.message))) continue;
      throw new IterateError('FORGE_UNREACHABLE', error.message, {
        hint: 'Run the same command again once the forge is back.',
        cause: error,
      });
    }
  }
}

/** Gives false if the wait was cut short. */
export async function wait(
  { signal, onWait }: Patience,
  ms: number,
  why: string,
): Promise<boolean> {
  if (!signal?.aborted) onWait?.(`${why}. Trying again in ${formatDuration(ms)}`);
  return sleep(ms, true, { signal }).catch(() => false);
}
