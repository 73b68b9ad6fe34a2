import type { Channel } from '../channel.js';
import { escapeMarkup } from './escape-markup.js';
import { post } from './post.js';

/** Posts JSON that Slack, Discord and a program of your own can each read. */
export function webhookChannel(url: string): Channel {
  return {
    name: `the webhook at ${new URL(url).host}`,
    send(notification, signal) {
      const whole = `${notification.title}\n${notification.message}`;
      const body = {
        ...notification,
        time: new Date().toISOString(),
        // Slack shows `text` and Discord shows `content`. An agent's words must not ping a channel
        // in either.
        text: escapeMarkup(whole),
        content: whole,
        allowed_mentions: { parse: [] },
      };
      return post(url, { 'Content-Type': 'application/json' }, JSON.stringify(body), signal);
    },
  };
}

/** Whether the URL is of a chat service that takes only JSON. */
export function isChatWebhook(url: string): boolean {
  return /^(hooks\.slack\.com|(\w+\.)?discord(app)?\.com)$/.test(new URL(url).hostname);
}
