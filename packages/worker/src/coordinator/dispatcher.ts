import { EventEmitter, once } from 'node:events';
import type { WorkersParts } from '@ci/plan-runner/internal';
import { formatDuration, IterateError, listSome } from '@ci/schema';
import type { Redis } from 'ioredis';
import { parse } from '../protocol/fields.js';
import { KEYS, NO_AGENT, VERSION } from '../protocol/keys.js';
import { type Message, messageSchema, type Result } from '../protocol/message.js';
import type { Order } from '../protocol/order.js';
import { BEAT_MS } from '../redis.js';
import type { Fleet } from './fleet.js';
import { type JobQueues, stopJob } from './job-queues.js';

interface Parts extends Pick<WorkersParts, 'job' | 'runId' | 'log' | 'signal' | 'halt'> {
  redis: Redis;
  fleet: Fleet;
  queues: JobQueues;
  leaseMs: number;
}

/** A job to follow. Without an order, an earlier start has queued it. */
export interface Dispatch {
  id: string;
  agent: string;
  order?: Order;
  /** Whether its worker is to stop, and whether it is to be taken back if none has it yet. */
  mustStop(): boolean;
  isUnwanted?(): boolean;
  /** Gets each batch of messages in order, and no more once the job is lost. */
  onMessages(messages: Message[]): Promise<void>;
}

/** `left`: the run has stopped, and the job's worker could not be told. */
export type Ending =
  | { kind: 'result'; result: Result; worker: string }
  | { kind: 'lost'; reason: string }
  | { kind: 'withdrawn' | 'left' };

interface Following {
  dispatch: Dispatch;
  isAdded: boolean;
  read: number;
  worker?: string;
  /** Since when no worker could have taken it. */
  unservedSince?: number;
}

/** How long a run that has stopped waits for its workers' last word. */
const PARTING_MS = 15_000;
const LONGEST_BLINK_MS = 3 * BEAT_MS;

/** Puts jobs on the queue, and follows each to its end through whatever befalls Redis and the workers. */
export class Dispatcher {
  readonly #parts: Parts;
  readonly #subscriber: Redis;
  readonly #wakes = new EventEmitter().setMaxListeners(0);
  readonly #following = new Set<string>();
  readonly #undropped = new Set<string>();
  readonly #timer: NodeJS.Timeout;
  #isLooking = false;
  #stoppedAt = Infinity;

  constructor(parts: Parts) {
    const { redis, runId, signal } = parts;
    this.#parts = parts;
    this.#subscriber = redis.duplicate({ lazyConnect: false });
    this.#subscriber
      .on('error', () => undefined)
      .on('ready', () => void this.#subscriber.subscribe(KEYS.messageSent(runId)).catch(() => {}))
      .on('message', (_channel: string, id: string) => this.#wakes.emit(id));
    this.#timer = setInterval(() => void this.#beat(), BEAT_MS);
    signal.addEventListener('abort', () => {
      this.#stoppedAt = Date.now();
    });
  }

  /** Unless the job is `left`, the caller must {@link drop} it once the journal has its end. */
  async follow(dispatch: Dispatch): Promise<Ending> {
    const { id, order } = dispatch;
    const job: Following = { dispatch, isAdded: !order, read: 0 };
    this.#parts.fleet.hear(id);
    this.#following.add(id);
    try {
      for (;;) {
        const woken = once(this.#wakes, id);
        const ending =
          (await this.#readMessages(job)) ?? (await this.#judge(job).catch(() => undefined));
        if (ending) return ending;
        if (
          Date.now() - this.#stoppedAt >
          (this.#parts.fleet.blindForMs > LONGEST_BLINK_MS ? 0 : PARTING_MS)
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

  /** It is tried again until Redis has it. */
  async drop(id: string): Promise<void> {
    this.#undropped.delete(id);
    await this.#parts.queues.drop(id).catch(() => this.#undropped.add(id));
  }

  close(): void {
    clearInterval(this.#timer);
    this.#subscriber.disconnect();
  }

  async #beat(): Promise<void> {
    const { fleet, log } = this.#parts;
    for (const id of this.#following) this.#wakes.emit(id);
    if (fleet.blindForMs > 2 * LONGEST_BLINK_MS) {
      log.notice('Redis does not answer, so the run waits for it.');
      this.#haltAfter(fleet.blindForMs, 'Redis has not answered', 'Start it again.');
    }
    if (this.#isLooking) return;
    this.#isLooking = true;
    await fleet.look(LONGEST_BLINK_MS).catch(() => undefined);
    await Promise.all([...this.#undropped].map((id) => this.drop(id)));
    this.#isLooking = false;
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
    this.#parts.fleet.hear(dispatch.id);
    const last = messages.at(-1);
    return last?.kind === 'result'
      ? { kind: 'result', result: last.result, worker: job.worker ?? '' }
      : undefined;
  }

  /** A job lives while it waits in its queue, or a worker lists it. */
  async #judge(job: Following): Promise<Ending | undefined> {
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
      fleet.hear(id);
    }
    if (fleet.isSilent(id, leaseMs)) {
      if (!worker && (await queues.isWaiting(id))) fleet.hear(id);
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

/** Gives undefined unless all workers have another version. */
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
