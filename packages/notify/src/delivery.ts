import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode } from '@ci/schema';
import { type Channel, RefusedError } from './channel.js';
import { isEnding, type Notification } from './notification.js';

const REQUEST_TIMEOUT_MS = 15_000;
const RETRY_PAUSES_MS = [500, 1000, 2000];

/**
 * Sends to one channel. A notification of an ending is retried. One of progress is dropped while
 * the server has asked us to wait.
 */
export class Delivery {
  readonly #channel: Channel;
  #quietUntil = 0;

  constructor(channel: Channel) {
    this.#channel = channel;
  }

  /**
   * @throws Error with a readable reason, if the notification was not accepted before `giveUp`
   * aborted.
   */
  async send(notification: Notification, giveUp: AbortSignal): Promise<void> {
    if (!isEnding(notification)) {
      if (Date.now() >= this.#quietUntil) await this.#sendOnce(notification, giveUp);
      return;
    }
    for (const pauseMs of RETRY_PAUSES_MS) {
      try {
        return await this.#sendOnce(notification, giveUp);
      } catch (error) {
        if (!isTransient(error)) throw error;
        const waitMs = Math.max(pauseMs, this.#quietUntil - Date.now());
        await sleep(waitMs, undefined, { signal: giveUp }).catch(() => undefined);
        if (giveUp.aborted) throw error;
      }
    }
    return this.#sendOnce(notification, giveUp);
  }

  async #sendOnce(notification: Notification, giveUp: AbortSignal): Promise<void> {
    const signal = AbortSignal.any([giveUp, AbortSignal.timeout(REQUEST_TIMEOUT_MS)]);
    try {
      await this.#channel.send(notification, signal);
    } catch (error) {
      if (error instanceof RefusedError) this.#quietUntil = Date.now() + error.retryAfterMs;
      throw signal.aborted ? new Error('no answer in time', { cause: error }) : error;
    }
  }
}

/**
 * Whether a retry may help: the server is busy, or the network failed with a code such as
 * ECONNRESET.
 */
function isTransient(error: unknown): boolean {
  if (error instanceof RefusedError) return error.status === 429 || error.status >= 500;
  return errorCode(error) !== undefined;
}
