import { findResetTime } from '../reset-time.js';
import { FAILURES } from './failures.js';

/** What an error message says about a usage limit. */
export interface LimitMessage {
  /**
   * The reset time in epoch milliseconds. It is absent if none is named, as with a monthly spend
   * limit.
   */
  resetsAt?: number;
  /** Whether the message mentions a reset at all, even one whose time we could not read. */
  resets: boolean;
}

/** Reads the client's own error text, for versions that give no structured signal. Pure. */
export function readLimitMessage(text: string, now: number): LimitMessage | undefined {
  if (!FAILURES.limit.wording.some((pattern) => pattern.test(text))) return undefined;
  const epoch = /\|(\d{10})\b/.exec(text)?.[1];
  if (epoch) return { resetsAt: Number(epoch) * 1000, resets: true };
  return {
    resetsAt: findResetTime(text, now),
    resets: /\bresets?\b/i.test(text),
  };
}
