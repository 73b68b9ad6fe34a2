import type { Notification } from './notification.js';

/** One way of reaching the user. */
export interface Channel {
  /** For a warning. It holds no secret. */
  name: string;
  send(notification: Notification, signal: AbortSignal): Promise<void>;
}

/** A server has answered, and not taken the notification. */
export class RefusedError extends Error {
  readonly status: number;
  /** How long it has asked to be left alone. */
  readonly retryAfterMs: number;

  constructor(message: string, status: number, retryAfterMs: number) {
    super(message);
    this.status = status;
    this.retryAfterMs = retryAfterMs;
  }
}
