import { QUEUE_PASSWORD, withoutPassword } from '@ci/plan-runner/internal';
import { type Duration, IterateError, toIterateError, toMs } from '@ci/schema';
import { RUN_OPTIONS } from '@ci/schema/internal';
import { Redis } from 'ioredis';
import { KEYS } from './protocol/keys.js';

/** How often coordinators and workers poll Redis, in addition to being woken by pub/sub. */
export const BEAT_MS = 500;

const LEAST_LEASE_MS = 2000;
const TIMEOUT_MS = 5000;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** @throws IterateError if the lease is too short to tell a silent worker from a busy one. */
export function leaseOf(lease: Duration = RUN_OPTIONS.lease.default): number {
  if (toMs(lease) >= LEAST_LEASE_MS) return toMs(lease);
  throw new IterateError('INVALID_OPTION', 'A lease must be 2s or longer', {
    hint: 'Make it longer than the outages that you expect, as with --lease 60s.',
  });
}

/**
 * Connects a client that keeps reconnecting. While Redis is unreachable its commands fail, so that
 * no caller hangs.
 * @throws IterateError if the URL is wrong, or Redis cannot be reached now.
 */
export async function connect(url: string, env: NodeJS.ProcessEnv): Promise<Redis> {
  const { protocol, hostname, port, username, password, pathname } = parseUrl(url);
  const redis = new Redis({
    host: hostname.replace(/^\[|\]$/g, ''),
    port: Number(port || 6379),
    db: Number(pathname.slice(1)),
    username: decodeURIComponent(username) || undefined,
    password: decodeURIComponent(password) || env[QUEUE_PASSWORD],
    tls: protocol === 'rediss:' ? {} : undefined,
    lazyConnect: true,
    enableOfflineQueue: false,
    autoResendUnfulfilledCommands: false,
    maxRetriesPerRequest: null,
    connectTimeout: TIMEOUT_MS,
    commandTimeout: TIMEOUT_MS,
    socketTimeout: TIMEOUT_MS,
    retryStrategy: () => BEAT_MS,
  });
  let firstError: unknown;
  redis.on('error', (error: unknown) => {
    firstError ??= error;
  });
  try {
    await redis.connect();
    await redis.ping();
  } catch (error) {
    redis.disconnect();
    const { message } = toIterateError(firstError ?? error);
    throw new IterateError(
      'NO_QUEUE',
      `Redis at ${withoutPassword(url)} cannot be used: ${message}`,
      {
        hint: /AUTH|WRONGPASS/.test(message)
          ? `Set ${QUEUE_PASSWORD} to its password.`
          : 'Start it, or correct --queue. For a certificate of your own, set NODE_EXTRA_CA_CERTS.',
      },
    );
  }
  // A job's keys lie in several slots, and a cluster refuses to change those together.
  const answer = await redis.exists(KEYS.workers, KEYS.run('')).catch(String);
  if (!/CROSSSLOT|CLUSTERDOWN|MOVED/.test(String(answer))) return redis;
  redis.disconnect();
  throw new IterateError(
    'NO_QUEUE',
    `Redis at ${withoutPassword(url)} is in cluster mode, which the queue cannot use`,
    {
      hint: 'Give --queue a single Redis, with cluster-enabled set to no.',
    },
  );
}

/** Opens a second client that listens on a channel, and subscribes again whenever it reconnects. */
export function subscribe(redis: Redis, channel: string, onMessage: (text: string) => void): Redis {
  const subscriber = redis.duplicate({ lazyConnect: false });
  return subscriber
    .on('error', () => undefined)
    .on('ready', () => void subscriber.subscribe(channel).catch(() => {}))
    .on('message', (_channel: string, text: string) => onMessage(text));
}

/**
 * Warnings about how this Redis is set up. If Redis forbids the INFO command, its persistence is
 * assumed to be on.
 */
export async function findWarnings(redis: Redis, url: string): Promise<string[]> {
  const { tls, password } = redis.options;
  const info = await redis.info('persistence').catch(() => '');
  const isOpen = !tls && !password && !LOOPBACK.test(parseUrl(url).hostname);
  return [
    isOpen &&
      'Redis is on another machine, with no password and no TLS. Whoever can write to it can run commands on every worker.',
    info.includes('aof_enabled:0') &&
      'Redis keeps no log on disk, so a restart of it delays the jobs that wait. Start it with --appendonly yes.',
  ].flatMap((it) => it || []);
}

function parseUrl(url: string): URL {
  if (
    /^rediss?:\/\/([^/]*@)?[^/@]+(\/\d*)?$/.test(url) &&
    URL.canParse(url) &&
    !/%(?![\da-f]{2})/i.test(url)
  )
    return new URL(url);
  throw new IterateError('INVALID_OPTION', '--queue is not the URL of a Redis', {
    hint: `Write it as redis://HOST:6379, or with rediss:// for TLS. The password can go in ${QUEUE_PASSWORD}.`,
  });
}
