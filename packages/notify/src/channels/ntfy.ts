import type { Channel } from '../channel.js';
import type { Notification } from '../notification.js';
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

/** Posts plain text to an ntfy topic. */
export function ntfyChannel(url: string, token?: string): Channel {
  return {
    name: `ntfy at ${new URL(url).host}`,
    send({ event, title, message }, signal) {
      const [priority, tags] = STYLES[event];
      const headers = {
        'Content-Type': 'text/plain; charset=utf-8',
        Title: toHeader(title),
        Priority: priority,
        Tags: `claude-iterate,${tags}`,
        ...(token ? { Authorization: `Bearer ${token}` } : {}),
      };
      return post(url, headers, message || title, signal);
    },
  };
}

/** Plain ASCII as it is, and anything else as an RFC 2047 word. */
function toHeader(text: string): string {
  const isPlain = /^[ -~]*$/.test(text) && !text.includes('=?');
  return isPlain ? text : `=?UTF-8?B?${Buffer.from(text).toString('base64')}?=`;
}
