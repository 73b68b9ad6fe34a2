import { toIterateError } from '@ci/schema';
import type { Redis } from 'ioredis';
import { KEEP_MS, KEYS } from '../protocol/keys.js';
import type { Message } from '../protocol/message.js';

/**
 * A Lua script that appends messages, provided that the list has exactly ARGV[1] entries and the
 * job has not been dropped. It returns the list's length and the coordinator's `wish`.
 */
const APPEND = `
  local wish = redis.call('hget', KEYS[1], 'wish') or ''
  local length = redis.call('llen', KEYS[2])
  if wish ~= 'drop' and #ARGV > 4 and length == tonumber(ARGV[1]) then
    length = redis.call('rpush', KEYS[2], unpack(ARGV, 5))
    redis.call('pexpire', KEYS[1], ARGV[2])
    redis.call('pexpire', KEYS[2], ARGV[2])
    redis.call('publish', ARGV[3], ARGV[4])
  end
  return {length, wish}
`;

const MAX_AT_ONCE = 500;

/** Once a job's messages exceed this size, the agent's activity is no longer sent. */
const MAX_ACTIVITY_BYTES = 16 * 1024 * 1024;

/**
 * A job that this worker has taken. It keeps all of its messages, so that it can send them again if
 * Redis loses them.
 */
export class HeldJob {
  readonly id: string;
  readonly since = new Date();
  /** A description of the job, to show to people. */
  doing = '';
  /** Whether the job's result has been added to its messages. */
  isDone = false;
  /** Whether the job has been given up, so that no more messages are sent. */
  isDropped = false;
  readonly leaseMs: number;
  readonly #redis: Redis;
  readonly #runId: string;
  readonly #isLapsed: () => boolean;
  readonly #undoCallbacks = new Map<number, () => void>();
  readonly #stop = new AbortController();
  readonly #messages: string[] = [];
  #bytes = 0;
  #stored = 0;
  #queued: Promise<void> = Promise.resolve();
  #flushing: Promise<void> | undefined;

  /**
   * `isLapsed` says whether the watchdog may have ended the job's processes. Their results then
   * mean nothing.
   */
  constructor(
    redis: Redis,
    job: { id: string; runId: string; leaseMs: number; isLapsed: () => boolean },
  ) {
    this.#redis = redis;
    this.id = job.id;
    this.leaseMs = job.leaseMs;
    this.#runId = job.runId;
    this.#isLapsed = job.isLapsed;
  }

  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  /** Whether Redis has all of the job's messages, or no longer needs them. */
  get isFlushed(): boolean {
    return this.isDropped || this.#stored === this.#messages.length;
  }

  stop(): void {
    this.#stop.abort();
  }

  drop(): void {
    this.isDropped = true;
    this.stop();
  }

  /**
   * Sends a message. Messages go out in the order of these calls, even if one takes time to build.
   * If building one fails, the job fails. `undo` is called if the message was built, but the
   * coordinator dropped the job before Redis stored it.
   */
  send(message: Message | (() => Promise<Message>), undo?: () => void): void {
    if (this.#isLapsed()) this.drop();
    this.#queued = this.#queued.then(async () => {
      if (this.isDropped || this.isDone) return;
      if (undo) this.#undoCallbacks.set(this.#messages.length, undo);
      this.#add(typeof message === 'function' ? await message().catch(failure) : message);
    });
  }

  /** Waits until every message passed to `send` has been built. */
  settle(): Promise<void> {
    return this.#queued;
  }

  /**
   * Writes pending messages to Redis, and reads the coordinator's wish. If Redis is unreachable,
   * the next call catches up.
   */
  flush(): Promise<void> {
    this.#flushing ??= this.#append()
      .catch(() => undefined)
      .finally(() => {
        this.#flushing = undefined;
      });
    return this.#flushing;
  }

  #add(message: Message): void {
    if (message.kind === 'activity' && this.#bytes > MAX_ACTIVITY_BYTES) return;
    const json = JSON.stringify(message);
    this.#messages.push(json);
    this.#bytes += json.length;
    if (message.kind === 'result') {
      this.isDone = true;
      this.stop();
    }
    void this.flush();
  }

  async #append(): Promise<void> {
    do {
      const from = this.#stored;
      const batch = this.#messages.slice(from, from + MAX_AT_ONCE);
      const keys = [KEYS.job(this.id), KEYS.messages(this.id)];
      const words = [from, KEEP_MS, KEYS.messageSent(this.#runId), this.id, ...batch];
      const [length, wish] = (await this.#redis.eval(APPEND, 2, ...keys, ...words)) as [
        number,
        string,
      ];
      if (wish === 'drop') return this.#abandon();
      this.#stored = length;
      if (wish === 'stop') this.stop();
      if (length > this.#messages.length) this.drop();
    } while (!this.isFlushed);
  }

  async #abandon(): Promise<void> {
    this.drop();
    await this.#queued;
    for (const [number, undo] of this.#undoCallbacks) if (number >= this.#stored) undo();
    this.#undoCallbacks.clear();
  }
}

function failure(error: unknown): Message {
  const { code, message, hint } = toIterateError(error);
  return { kind: 'result', result: { kind: 'failed', code, message, hint } };
}
