import { EventEmitter, once } from 'node:events';
import type { WorkersParts } from '@ci/plan-runner/internal';
import { formatDuration, IterateError, listSome } from '@ci/schema';
import type { Redis } from 'ioredis';
import { parse } from '../protocol/fields.js';
import { KEYS, NO_AGENT, VERSION } from '../protocol/keys.js';
import { type Message, messageSchema, type Result } from '../protocol/message.js';
import type { Order } from '../protocol/order.js';
import { BEAT_MS, subscribe } from '../redis.js';
import type { Fleet } from './fleet.js';
import { type JobQueues, stopJob } from './job-queues.js';

interface Parts extends Pick<WorkersParts, 'job' | 'runId' | 'log' | 'signal' | 'halt'> {
  redis: Redis;
  fleet: Fleet;
  queues: JobQueues;
  leaseMs: number;
}

/** A job to follow. `order` is absent if an earlier start has already queued the job. */
export interface Dispatch {
  id: string;
  agent: string;
  order?: Order;
  /** Whether to stop the job. */
  mustStop(): boolean;
  /** Whether to withdraw the job, if no worker has taken it yet. */
  isUnwanted?(): boolean;
  /** Called with each batch of messages in order. It is not called again once the job is lost. */
  onMessages(messages: Message[]): Promise<void>;
}

/**
 * How a job ended. `left` means that the run stopped, and the job's worker could not be reached or
 * did not answer in time.
 */
export type Ending =
  | { kind: 'result'; result: Result; worker: string }
  | { kind: 'lost'; reason: string }
  | { kind: 'withdrawn' | 'left' };

interface Following {
  dispatch: Dispatch;
  isAdded: boolean;
  read: number;
  worker?: string;
  /** The time since which no worker has been able to take the job. */
  unservedSince?: number;
}

/** How long a stopped run waits for its workers' last messages. */
const SHUTDOWN_WAIT_MS = 15_000;
const MAX_GAP_MS = 3 * BEAT_MS;

/** Puts jobs on the queue, and follows each to its end, through failures of Redis and of workers. */
export class Dispatcher {
  readonly #parts: Parts;
  readonly #subscriber: Redis;
  readonly #wakes = new EventEmitter().setMaxListeners(0);
  readonly #following = new Set<string>();
  readonly #pendingDrops = new Set<string>();
  readonly #timer: NodeJS.Timeout;
  #isRefreshing = false;
  #stoppedAt = Infinity;

  constructor(parts: Parts) {
    const { redis, runId, signal } = parts;
    this.#parts = parts;
    this.#subscriber = subscribe(redis, KEYS.messageSent(runId), (id) => this.#wakes.emit(id));
    this.#timer = setInterval(() => void this.#beat(), BEAT_MS);
    if (signal.aborted) this.#stoppedAt = Date.now();
    signal.addEventListener('abort', () => {
      this.#stoppedAt = Date.now();
    });
  }

  /**
   * Follows a job until it ends. Unless the ending is `left`, the caller must {@link drop} the job
   * once the journal has recorded its end.
   */
  async follow(dispatch: Dispatch): Promise<Ending> {
    const { id, order } = dispatch;
    const job: Following = { dispatch, isAdded: !order, read: 0 };
    this.#parts.fleet.markAlive(id);
    this.#following.add(id);
    try {
      for (;;) {
        const woken = once(this.#wakes, id);
        const ending =
          (await this.#readMessages(job)) ?? (await this.#supervise(job).catch(() => undefined));
        if (ending) return ending;
        if (
          Date.now() - this.#stoppedAt >
          (this.#parts.fleet.unreachableForMs > MAX_GAP_MS ? 0 : SHUTDOWN_WAIT_MS)
        )
          return { kind: 'left' };
        await woken;
      }
    } finally {
      this.#following.delete(id);
      this.#wakes.removeAllListeners(id);
      this.#parts.fleet.forget(id);
    }
  }

  /** Drops a job in Redis. If Redis is unreachable, the drop is retried on every heartbeat. */
  async drop(id: string): Promise<void> {
    this.#pendingDrops.delete(id);
    await this.#parts.queues.drop(id).catch(() => this.#pendingDrops.add(id));
  }

  close(): void {
    clearInterval(this.#timer);
    this.#subscriber.disconnect();
  }

  async #beat(): Promise<void> {
    const { fleet, log } = this.#parts;
    for (const id of this.#following) this.#wakes.emit(id);
    if (fleet.unreachableForMs > 2 * MAX_GAP_MS) {
      log.notice('Redis does not answer, so the run waits for it.');
      this.#haltAfter(fleet.unreachableForMs, 'Redis has not answered', 'Start it again.');
    }
    if (this.#isRefreshing) return;
    this.#isRefreshing = true;
    await fleet.refresh(MAX_GAP_MS).catch(() => undefined);
    await Promise.all([...this.#pendingDrops].map((id) => this.drop(id)));
    this.#isRefreshing = false;
  }

  async #readMessages(job: Following): Promise<Ending | undefined> {
    const { dispatch } = job;
    const stored = await this.#parts.queues.read(dispatch.id, job.read).catch(() => []);
    const messages: Message[] = [];
    for (const json of stored) {
      const message = parse(messageSchema, json);
      if (message instanceof Error)
        return {
          kind: 'lost',
          reason: `${job.worker ?? 'A worker'} has sent what cannot be read (${message.message})`,
        };
      if (message.kind === 'taken') job.worker = message.worker;
      messages.push(message);
    }
    if (messages.length === 0) return undefined;
    job.read += messages.length;
    await dispatch.onMessages(messages);
    this.#parts.fleet.markAlive(dispatch.id);
    const last = messages.at(-1);
    return last?.kind === 'result'
      ? { kind: 'result', result: last.result, worker: job.worker ?? '' }
      : undefined;
  }

  /**
   * Queues, stops or withdraws the job as needed, and detects its loss. A job is alive while it
   * waits in its queue or a worker lists it.
   */
  async #supervise(job: Following): Promise<Ending | undefined> {
    const { queues, fleet, leaseMs } = this.#parts;
    const { dispatch, worker } = job;
    const { id, agent, order } = dispatch;
    const mustStop = dispatch.mustStop();
    if (!worker && (mustStop || dispatch.isUnwanted?.()) && (await queues.withdraw(id)))
      return { kind: 'withdrawn' };
    if (mustStop) await stopJob(this.#parts.redis, id);
    if (order && !job.isAdded) {
      await queues.add(order, agent);
      job.isAdded = true;
      fleet.markAlive(id);
    }
    if (fleet.isSilent(id, leaseMs)) {
      if (!worker && (await queues.isWaiting(id))) fleet.markAlive(id);
      else if ((await queues.read(id, job.read)).length === 0)
        return {
          kind: 'lost',
          reason: worker ? `${worker} has gone silent` : 'The queue has lost a job',
        };
    }
    if (worker || fleet.offers(agent)) job.unservedSince = undefined;
    else this.#awaitWorker(job);
    return undefined;
  }

  #awaitWorker(job: Following): void {
    const { fleet, log, halt } = this.#parts;
    const { agent } = job.dispatch;
    const mismatch = findMismatch(fleet);
    if (mismatch) halt({ outcome: 'error', reason: mismatch.message, hint: mismatch.hint });
    const wanted = agent === NO_AGENT ? 'worker' : `worker with ${agent}`;
    const others = fleet.usable.length === 0 && listSome(fleet.otherRemotes, 3);
    if (job.unservedSince === undefined)
      log.notice(
        `Waiting for a ${wanted}.${others ? ` There are only workers for ${others}.` : ''}`,
      );
    job.unservedSince ??= Date.now();
    this.#haltAfter(
      Date.now() - job.unservedSince,
      `There has been no ${wanted}`,
      'Start one with "claude-iterate worker".',
    );
  }

  #haltAfter(waitedMs: number, problem: string, remedy: string): void {
    const { maxWaitMs } = this.#parts.job.settings;
    if (waitedMs <= maxWaitMs) return;
    const reason = `${problem} for ${formatDuration(maxWaitMs)}, which is --max-wait`;
    this.#parts.halt({ outcome: 'limit', reason, hint: `${remedy} The same command carries on.` });
  }
}

/** The error to report if there are workers for this remote and all have another version. */
export function findMismatch({ usable, mismatched: [other] }: Fleet): IterateError | undefined {
  if (!other || usable.length > 0) return undefined;
  return new IterateError(
    'VERSION_MISMATCH',
    `The worker ${other.name} has version ${other.version}, and this is ${VERSION}`,
    {
      hint: 'Install the same release on every machine.',
    },
  );
}
