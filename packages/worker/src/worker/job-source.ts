import { randomUUID } from 'node:crypto';
import { Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import { KEYS, PREFIX, queueName } from '../protocol/keys.js';

/** A job as it was stored, which has not been validated. */
export interface Taken {
  id: string;
  json: string;
}

/**
 * Takes jobs from several queues for one set of slots. BullMQ only hands each job to one worker. From then on the
 * coordinator watches it, since BullMQ neither stops a worker that has lost its lock nor notices when the only one dies.
 */
export class JobSource {
  readonly #redis: Redis;
  readonly #workerId: string;
  readonly #queues: Map<string, Worker>;

  constructor(
    redis: Redis,
    { workerId, remoteId, agents }: { workerId: string; remoteId: string; agents: string[] },
  ) {
    const options = {
      connection: redis,
      prefix: PREFIX,
      skipVersionCheck: true,
      lockDuration: 2000,
    };
    const open = (agent: string): Worker =>
      new Worker(queueName(remoteId, agent), null, options).on('error', () => undefined);
    this.#redis = redis;
    this.#workerId = workerId;
    this.#queues = new Map(agents.map((agent) => [agent, open(agent)]));
  }

  /** The next job for the first of these agents that has one. */
  async take(agents: string[]): Promise<Taken | undefined> {
    for (const agent of agents) {
      const token = randomUUID();
      const job = await this.#queues.get(agent)?.getNextJob(token, { block: false });
      if (!job?.id) continue;
      const isOurs = await this.#redis.hsetnx(KEYS.job(job.id), 'holder', this.#workerId);
      await job.moveToCompleted(null, token, false).catch(() => undefined);
      return isOurs ? { id: job.id, json: JSON.stringify(job.data) } : this.take(agents);
    }
    return undefined;
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#queues.values()].map((queue) => queue.close(true)));
  }
}
