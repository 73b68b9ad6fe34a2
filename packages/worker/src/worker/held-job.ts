import { toIterateError } from '@ci/schema';
import type { Redis } from 'ioredis';
import { KEEP_MS, KEYS } from '../protocol/keys.js';
import type { Message } from '../protocol/message.js';

/**
 * Appends the messages that begin at number ARGV[1], if the list is that long and the job has not been dropped.
 * Gives the list's length, and what the coordinator wishes.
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

const MOST_AT_ONCE = 500;

/** Past this, what an agent says and does is no longer passed on. */
const MOST_ACTIVITY_BYTES = 16 * 1024 * 1024;

/** A job that this worker has taken. It keeps all that it has said, so that it can say it again to a Redis that has lost it. */
export class HeldJob {
  readonly id: string;
  readonly since = new Date();
  /** For people. */
  doing = '';
  /** Whether its result is among its messages. */
  isDone = false;
  /** Whether the coordinator has no more use for it. */
  isDropped = false;
  readonly leaseMs: number;
  readonly #redis: Redis;
  readonly #runId: string;
  readonly #isLapsed: () => boolean;
  readonly #undoings = new Map<number, () => void>();
  readonly #stop = new AbortController();
  readonly #messages: string[] = [];
  #bytes = 0;
  #stored = 0;
  #queued: Promise<void> = Promise.resolve();
  #flushing: Promise<void> | undefined;

  /** `isLapsed` says whether the watchdog may have ended its processes, whose endings then mean nothing. */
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

  /** Whether Redis has all that it has said. */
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
   * Messages go out in the order of these calls, even where one takes time to make. If making one fails, the job has failed.
   * `undo` is called if the message was made, and the coordinator has dropped the job without it.
   */
  send(message: Message | (() => Promise<Message>), undo?: () => void): void {
    if (this.#isLapsed()) this.drop();
    this.#queued = this.#queued.then(async () => {
      if (this.isDropped || this.isDone) return;
      if (undo) this.#undoings.set(this.#messages.length, undo);
      this.#add(typeof message === 'function' ? await message().catch(failure) : message);
    });
  }

  /** Waits until all that has been sent is ready to go. */
  settle(): Promise<void> {
    return this.#queued;
  }

  /** Also finds out what the coordinator wishes. If Redis is away, the next call makes up for it. */
  flush(): Promise<void> {
    this.#flushing ??= this.#append()
      .catch(() => undefined)
      .finally(() => {
        this.#flushing = undefined;
      });
    return this.#flushing;
  }

  #add(message: Message): void {
    if (message.kind === 'activity' && this.#bytes > MOST_ACTIVITY_BYTES) return;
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
      const batch = this.#messages.slice(from, from + MOST_AT_ONCE);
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
    for (const [number, undo] of this.#undoings) if (number >= this.#stored) undo();
    this.#undoings.clear();
  }
}

export function failure(error: unknown): Message {
  const { code, message, hint } = toIterateError(error);
  return { kind: 'result', result: { kind: 'failed', code, message, hint } };
}
