import { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { KEEP_MS, KEYS, PREFIX, queueName, VERSION } from '../protocol/keys.js';
import type { Order } from '../protocol/order.js';

/**
 * A coordinator's Redis operations on its jobs. Each call is safe to repeat, and fails while Redis
 * is unreachable.
 */
export class JobQueues {
  readonly #redis: Redis;
  readonly #remoteId: string;
  readonly #runKey: string;
  readonly #queues = new Map<string, Queue>();

  constructor(redis: Redis, { remoteId, runId }: { remoteId: string; runId: string }) {
    this.#redis = redis;
    this.#remoteId = remoteId;
    this.#runKey = KEYS.run(runId);
  }

  async add(order: Order, agent: string): Promise<void> {
    const name = queueName(this.#remoteId, agent);
    await this.#redis
      .multi()
      .hset(this.#runKey, order.id, name)
      .pexpire(this.#runKey, KEEP_MS)
      .exec();
    await this.#queue(name).add(order.kind, order, { jobId: order.id, removeOnComplete: true });
    await this.#redis.publish(KEYS.jobAdded(this.#remoteId), '');
  }

  /** The jobs of this start and of earlier ones that have not been dropped. */
  list(): Promise<string[]> {
    return this.#redis.hkeys(this.#runKey);
  }

  /** A job in another release's queue does not count, since no worker of this release would take it. */
  async isWaiting(id: string): Promise<boolean> {
    const queue = await this.#queueOf(id);
    return !!queue?.name.startsWith(`${VERSION}-`) && (await queue.getJobState(id)) === 'waiting';
  }

  read(id: string, from: number): Promise<string[]> {
    return this.#redis.lrange(KEYS.messages(id), from, -1);
  }

  /** Takes a job back, unless a worker has taken it. Returns whether the job was withdrawn. */
  async withdraw(id: string): Promise<boolean> {
    await this.#redis.hsetnx(KEYS.job(id), 'holder', '');
    return (await this.#redis.hget(KEYS.job(id), 'holder')) === '';
  }

  /**
   * After this, no worker can take the job or send messages about it. A worker that holds the job
   * ends its agent.
   */
  async drop(id: string): Promise<void> {
    const key = KEYS.job(id);
    await this.#redis
      .multi()
      .hset(key, { holder: '', wish: 'drop' })
      .pexpire(key, KEEP_MS)
      .del(KEYS.messages(id))
      .exec();
    await (await this.#queueOf(id))?.remove(id);
    await this.#redis.hdel(this.#runKey, id);
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#queues.values()].map((queue) => queue.close()));
  }

  async #queueOf(id: string): Promise<Queue | undefined> {
    const name = await this.#redis.hget(this.#runKey, id);
    return name ? this.#queue(name) : undefined;
  }

  #queue(name: string): Queue {
    const options = { connection: this.#redis, prefix: PREFIX, skipVersionCheck: true };
    const queue = this.#queues.get(name) ?? new Queue(name, options).on('error', () => undefined);
    this.#queues.set(name, queue);
    return queue;
  }
}

/**
 * Asks the job's worker to end its agent and send the work so far. If no worker has the job yet,
 * none can take it.
 */
export async function stopJob(redis: Redis, id: string): Promise<void> {
  await redis
    .multi()
    .hsetnx(KEYS.job(id), 'holder', '')
    .hsetnx(KEYS.job(id), 'wish', 'stop')
    .exec();
}
