import type { Notification } from './notification.js';

/** One way of reaching the user. */
export interface Channel {
  /** For a warning. It holds no secret. */
  name: string;
  send(notification: Notification, signal: AbortSignal): Promise<void>;
}
