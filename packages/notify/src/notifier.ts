import { setTimeout as sleep } from 'node:timers/promises';
import { type Config, type ConfigLayer, clip, DEFAULT_CONFIG, mergeConfig } from '@ci/schema';
import type { Channel } from './channel.js';
import { desktopChannel } from './channels/desktop.js';
import { ntfyChannel } from './channels/ntfy.js';
import { isChatWebhook, webhookChannel } from './channels/webhook.js';
import { Delivery } from './delivery.js';
import type { Notification } from './notification.js';

/** Which notifications to send, and where. */
export interface NotifierOptions {
  /** The `notify…` keys, and `verification.notifyOnVerification`. A project's config will do. */
  config: ConfigLayer;
  /** The environment for the program that shows desktop notifications. */
  env?: NodeJS.ProcessEnv;
  /** Takes secrets out of what is sent. */
  clean?: (text: string) => string;
  /** Is called when a channel fails, at most once for each channel. */
  onWarning?: (message: string) => void;
}

/** Sends in the background, in order. */
export interface Notifier {
  /** Whether this kind of event would be sent anywhere. */
  wants(event: Notification['event']): boolean;
  /** Returns at once, and never throws. */
  send(notification: Notification): void;
  /** Waits up to `patienceMs` for the notifications that are being sent, and then abandons them. */
  close(patienceMs?: number): Promise<void>;
}

const CLOSE_TIMEOUT_MS = 4000;

/** Notifications keep their order, but one that hangs holds the next back no longer than this. */
const QUEUE_TIMEOUT_MS = 1000;

/** This length fits within ntfy's 4,096 bytes and Discord's 2,000 characters. */
const MAX_MESSAGE_LENGTH = 1000;

/** Sends to every channel that the config names. */
export function createNotifier({
  config: given,
  env = {},
  clean = (text) => text,
  onWarning,
}: NotifierOptions): Notifier {
  const config = mergeConfig(DEFAULT_CONFIG, given);
  const givenUp = new AbortController();
  const underWay = new Set<Promise<void>>();
  const lanes = channelsOf(config, env).map((channel) => ({
    channel,
    delivery: new Delivery(channel),
    last: Promise.resolve(),
    warned: false,
  }));

  function wants(event: Notification['event']): boolean {
    if (lanes.length === 0) return false;
    const all = config.notifyEvents.includes('all');
    return event === 'verification'
      ? all && config.verification.notifyOnVerification
      : all || config.notifyEvents.includes(event);
  }

  async function deliver(lane: (typeof lanes)[number], notification: Notification): Promise<void> {
    await waitAtMost(lane.last, QUEUE_TIMEOUT_MS);
    try {
      await lane.delivery.send(notification, givenUp.signal);
    } catch (error) {
      const why = (error instanceof Error && error.message) || 'no connection';
      if (!lane.warned) onWarning?.(`Could not notify ${lane.channel.name}: ${why}`);
      lane.warned = true;
    }
  }

  return {
    wants,
    send(notification) {
      if (!wants(notification.event)) return;
      const message = clip(clean(notification.message), MAX_MESSAGE_LENGTH);
      for (const lane of lanes) {
        const sending = deliver(lane, {
          ...notification,
          title: clean(notification.title),
          message,
        });
        lane.last = sending;
        underWay.add(sending);
        void sending.then(() => underWay.delete(sending));
      }
    },
    async close(patienceMs = CLOSE_TIMEOUT_MS) {
      await waitAtMost(Promise.all(underWay), patienceMs);
      givenUp.abort();
      await Promise.all(underWay);
    },
  };
}

function channelsOf(config: Config, env: NodeJS.ProcessEnv): Channel[] {
  const { notifyUrl: url, notifyToken, notifyWebhookUrl, notifyDesktop } = config;
  return [
    ...(url ? [isChatWebhook(url) ? webhookChannel(url) : ntfyChannel(url, notifyToken)] : []),
    ...(notifyWebhookUrl ? [webhookChannel(notifyWebhookUrl)] : []),
    ...(notifyDesktop ? [desktopChannel(env)] : []),
  ];
}

async function waitAtMost(work: Promise<unknown>, ms: number): Promise<void> {
  await Promise.race([work, sleep(ms, undefined, { ref: false })]);
}
