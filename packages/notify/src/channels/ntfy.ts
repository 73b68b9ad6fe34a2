import type { Channel } from '../channel.js';
import { isEnding, type Notification } from '../notification.js';
import { post } from './post.js';

const STYLES: Record<Notification['event'], [priority: string, tags: string]> = {
  setup_complete: ['default', 'memo'],
  execution_start: ['default', 'rocket'],
  iteration: ['default', 'repeat'],
  iteration_milestone: ['default', 'checkered_flag'],
  status_update: ['default', 'bar_chart'],
  verification: ['default', 'mag'],
  completion: ['high', 'white_check_mark'],
  error: ['urgent', 'rotating_light'],
};

// ntfy.sh takes 250 messages a day from one address, and 60 requests in a burst. At this pace a run sends
// at most 184 in 24 hours, which leaves room for its ending.
const BURST = 40;
const INTERVAL_MS = 10 * 60_000;

/**
 * Posts plain text to an ntfy topic. Some progress notifications are dropped, to stay within ntfy's
 * quota.
 */
export function ntfyChannel(url: string, token?: string): Channel {
  const allowance = { left: BURST, at: Date.now() };
  function maySendProgress(): boolean {
    const now = Date.now();
    const left = Math.min(BURST, allowance.left + (now - allowance.at) / INTERVAL_MS);
    Object.assign(allowance, { left: left >= 1 ? left - 1 : left, at: now });
    return left >= 1;
  }

  return {
    name: `ntfy at ${new URL(url).host}`,
    async send(notification, signal) {
      if (!isEnding(notification) && !maySendProgress()) return;
      const { event, title, message } = notification;
      const [priority, tags] = STYLES[event];
      const headers = {
        'Content-Type': 'text/plain; charset=utf-8',
        Title: toHeader(title),
        Priority: priority,
        Tags: `claude-iterate,${tags}`,
        ...(token ? { Authorization: `Bearer ${token}` } : {}),
      };
      await post(url, headers, message || title, signal);
    },
  };
}

/** Leaves plain ASCII as it is, and encodes anything else as an RFC 2047 word. */
function toHeader(text: string): string {
  const isPlain = /^[ -~]*$/.test(text) && !text.includes('=?');
  return isPlain ? text : `=?UTF-8?B?${Buffer.from(text).toString('base64')}?=`;
}
