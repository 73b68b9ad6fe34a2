import type { Notification } from './notification.js';

/** One way of reaching the user. */
export interface Channel {
  /** The channel's name in warnings. It holds no secret. */
  name: string;
  send(notification: Notification, signal: AbortSignal): Promise<void>;
}

/** A server has answered, and refused the notification. */
export class RefusedError extends Error {
  readonly status: number;
  /** How long the server has asked us to wait before the next request. */
  readonly retryAfterMs: number;

  constructor(message: string, status: number, retryAfterMs: number) {
    super(message);
    this.status = status;
    this.retryAfterMs = retryAfterMs;
  }
}
