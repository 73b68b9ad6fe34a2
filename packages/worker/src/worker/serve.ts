import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Watchdog } from '@ci/agent/internal';
import { type Ending, formatTime, toIterateError } from '@ci/schema';
import { nameOf } from '@ci/status/internal';
import type { Redis } from 'ioredis';
import { parse } from '../protocol/fields.js';
import { KEYS, NO_AGENT, VERSION } from '../protocol/keys.js';
import { agentOf, type Order, orderSchema } from '../protocol/order.js';
import { announce } from '../protocol/presence.js';
import { BEAT_MS, subscribe } from '../redis.js';
import { AgentCooldowns } from './agent-cooldowns.js';
import { HeldJob } from './held-job.js';
import { JobSource, type Taken } from './job-source.js';
import { invalidJob } from './localize.js';
import { type Slot, stepKeyOf } from './slot.js';
import { sweepRuns } from './sweep-runs.js';

interface Parts {
  name: string;
  redis: Redis;
  remote: { id: string; name: string };
  agents: string[];
  slots: Slot[];
  ignoredDir?: string;
  leaseMs: number;
  watchdog?: Watchdog;
  signal: AbortSignal;
  clean(this: void, text: string): string;
  onNotice(this: void, message: string): void;
}

/** How long a result that no coordinator has collected is kept, in case Redis loses it. */
const KEEP_RESULT_MS = 24 * 3_600_000;
/** How long a worker that is leaving waits for Redis to take its last messages. */
const SHUTDOWN_WAIT_MS = 10_000;
/** The longest lease under a cost cap. While a worker is cut off, nobody counts what its agent spends. */
const CAPPED_LEASE_MS = 10_000;

/** Takes jobs for free slots and sends heartbeats, until the signal aborts. */
export class Server {
  readonly #parts: Parts;
  readonly #id = randomUUID();
  readonly #agents: AgentCooldowns;
  readonly #free: Slot[];
  readonly #jobs = new Set<HeldJob>();
  readonly #running = new Set<Promise<void>>();
  readonly #wakes = new EventEmitter();
  #beats = 0;
  /** When the watchdog was last fed, and for how long. */
  #fed = { at: Date.now(), forMs: Infinity };
  /** When the last heartbeat that reached Redis was sent. */
  #heardAt = Date.now();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#agents = new AgentCooldowns(parts.agents);
    this.#free = [...parts.slots];
  }

  async run(): Promise<void> {
    const { redis, remote, agents, slots, signal } = this.#parts;
    const source = new JobSource(redis, {
      workerId: this.#id,
      remoteId: remote.id,
      agents: [NO_AGENT, ...agents],
    });
    const subscriber = subscribe(redis, KEYS.jobAdded(remote.id), () => this.#wakes.emit('wake'));
    const timer = setInterval(() => void this.#beat(), BEAT_MS);
    await this.#beat();

    for (let sweptBeat = 0; !signal.aborted; ) {
      const woken = once(this.#wakes, 'wake');
      await this.#fillSlots(source).catch(() => undefined);
      if (sweptBeat !== this.#beats)
        await sweepRuns(redis, [...this.#free], this.#parts.ignoredDir).catch(() => undefined);
      sweptBeat = this.#beats;
      await woken;
    }

    for (const job of this.#jobs) job.stop();
    await Promise.all(this.#running);
    const until = Date.now() + SHUTDOWN_WAIT_MS;
    while (Date.now() < until && [...this.#jobs].some((it) => !it.isFlushed)) await sleep(50);
    clearInterval(timer);
    await Promise.allSettled([redis.del(KEYS.worker(this.#id)), ...slots.map((it) => it.close())]);
    await source.close();
    subscriber.disconnect();
  }

  async #fillSlots(source: JobSource): Promise<void> {
    while (this.#free.length > 0 && !this.#parts.signal.aborted) {
      const available = this.#agents.list().flatMap(({ name, outUntil }) => (outUntil ? [] : name));
      const taken = await source.take([NO_AGENT, ...available]);
      if (!taken) return;
      const running: Promise<void> = this.#runJob(taken).finally(() =>
        this.#running.delete(running),
      );
      this.#running.add(running);
    }
  }

  async #runJob({ id, json }: Taken): Promise<void> {
    const { redis, name, leaseMs, onNotice } = this.#parts;
    const order = parse(orderSchema, json);
    const run = order instanceof Error ? { id: '', leaseMs } : order.run;
    const isCapped = 'shareUsd' in order && Boolean(order.shareUsd);
    const job = new HeldJob(redis, {
      id,
      runId: run.id,
      leaseMs: Math.min(leaseMs, run.leaseMs, isCapped ? CAPPED_LEASE_MS : Infinity),
      isLapsed: () => this.#wasFrozen(),
    });
    this.#feedWatchdog();
    this.#jobs.add(job);
    job.send({ kind: 'taken', worker: name });
    if (order instanceof Error) return this.#fail(job, invalidJob(order.message));

    const fitting = this.#free.findIndex(({ stepKey }) => stepKey && stepKey === stepKeyOf(order));
    const [slot] = this.#free.splice(Math.max(fitting, 0), 1) as [Slot];
    job.doing = this.#parts.clean(describeOrder(order));
    onNotice(`Began ${job.doing}`);
    try {
      const result = await slot.run(order, job, (ending) =>
        this.#noteEnding(agentOf(order), ending),
      );
      onNotice(`${job.signal.aborted ? 'Gave up' : 'Finished'} ${job.doing}`);
      job.send({ kind: 'result', result });
    } catch (error) {
      if (job.signal.aborted) job.send({ kind: 'result', result: { kind: 'stopped' } });
      else this.#fail(job, error);
    }
    this.#free.push(slot);
    this.#wakes.emit('wake');
    await job.settle();
  }

  #fail(job: HeldJob, error: unknown): void {
    const { clean, onNotice } = this.#parts;
    const { code, message, hint } = toIterateError(error);
    onNotice(`Could not do ${job.doing || 'a job'}: ${clean(message)}`);
    job.send({ kind: 'result', result: { kind: 'failed', code, message: clean(message), hint } });
  }

  #noteEnding(agent: string, ending: Ending): void {
    const until = this.#agents.noteEnding(agent, ending);
    if (until === undefined) return;
    this.#parts.onNotice(`${agent} is out, so no job for it is taken until ${formatTime(until)}`);
    void this.#beat();
  }

  #wasFrozen(): boolean {
    return Date.now() - this.#fed.at >= this.#fed.forMs;
  }

  /**
   * Feeds the watchdog. After a freeze, running jobs are dropped: the watchdog has ended their
   * processes, and the coordinator has given them to other workers.
   */
  #feedWatchdog(): void {
    const { leaseMs, watchdog } = this.#parts;
    if (this.#wasFrozen()) for (const job of this.#jobs) if (!job.isDone) job.drop();
    this.#fed = {
      at: Date.now(),
      forMs: Math.min(leaseMs, ...[...this.#jobs].map((it) => it.leaseMs)),
    };
    watchdog?.feed(this.#fed.forMs);
  }

  async #beat(): Promise<void> {
    const { redis, name, remote, slots, leaseMs } = this.#parts;
    const now = Date.now();
    this.#feedWatchdog();
    for (const job of this.#jobs) {
      // After being cut off for a whole lease, this worker must assume that another worker has the job.
      if (now - Math.max(this.#heardAt, job.since.getTime()) > job.leaseMs) job.stop();
      if (job.isDropped || (job.isDone && now - job.since.getTime() > KEEP_RESULT_MS))
        this.#jobs.delete(job);
      else void job.flush();
    }
    const jobs = [...this.#jobs].map(({ id, doing, since, isDone }) => ({
      id,
      doing,
      since: since.toISOString(),
      isDone,
    }));
    const own = {
      id: this.#id,
      name,
      version: VERSION,
      remote: remote.name,
      slots: slots.length,
      leaseMs,
    };
    this.#wakes.emit('wake');
    await announce(redis, { ...own, beat: ++this.#beats, agents: this.#agents.list(), jobs }).then(
      () => {
        this.#heardAt = Math.max(this.#heardAt, now);
      },
      () => undefined,
    );
  }
}

function describeOrder(order: Order): string {
  if (order.kind === 'check')
    return `the check ${order.task.checks.map(({ command }) => command).join(', ')}`;
  const { step, attempt, resume } = order.spec;
  const what = order.reviewer ? 'the review' : resume ? 'the checks' : `attempt ${attempt}`;
  return `${what} of ${nameOf(step)}`;
}
