import { randomUUID } from 'node:crypto';
import { Queue, Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import { KEYS, PREFIX, queueName } from '../protocol/keys.js';

/** A job as Redis stored it. Its JSON has not been validated yet. */
export interface Taken {
  id: string;
  json: string;
}

interface QueueHandles {
  queue: Queue;
  worker: Worker;
}

/**
 * Takes jobs from several queues for one set of slots. BullMQ is used only to hand each job to one
 * worker. After that the coordinator watches the job, since BullMQ neither stops a worker that has
 * lost its lock nor notices when the only worker dies.
 */
export class JobSource {
  readonly #redis: Redis;
  readonly #workerId: string;
  readonly #queues: Map<string, QueueHandles>;

  constructor(
    redis: Redis,
    { workerId, remoteId, agents }: { workerId: string; remoteId: string; agents: string[] },
  ) {
    const options = {
      connection: redis,
      prefix: PREFIX,
      skipVersionCheck: true,
    };
    const ignore = (): void => {};
    const open = (name: string): QueueHandles => ({
      queue: new Queue(name, options).on('error', ignore),
      worker: new Worker(name, null, { ...options, lockDuration: 2000 }).on('error', ignore),
    });
    this.#redis = redis;
    this.#workerId = workerId;
    this.#queues = new Map(agents.map((agent) => [agent, open(queueName(remoteId, agent))]));
  }

  /** The job that has waited longest for any of these agents, so that neither checks nor attempts can starve. */
  async take(agents: string[]): Promise<Taken | undefined> {
    const heads = await Promise.all(
      agents
        .flatMap((agent) => this.#queues.get(agent) ?? [])
        .map(async ({ queue, worker }) => {
          const ids = await queue.getRanges(['waiting'], 0, 0, true);
          return ids.map((id) => ({ id, worker }));
        }),
    );
    const [oldest] = heads.flat().sort((a, b) => (a.id < b.id ? -1 : 1));
    const token = randomUUID();
    const job = await oldest?.worker.getNextJob(token, { block: false });
    if (!job?.id) return undefined;
    const isOurs = await this.#redis.hsetnx(KEYS.job(job.id), 'holder', this.#workerId);
    await job.moveToCompleted(null, token, false).catch(() => undefined);
    return isOurs ? { id: job.id, json: JSON.stringify(job.data) } : this.take(agents);
  }

  async close(): Promise<void> {
    await Promise.allSettled(
      [...this.#queues.values()].flatMap(({ queue, worker }) => [
        queue.close(),
        worker.close(true),
      ]),
    );
  }
}
