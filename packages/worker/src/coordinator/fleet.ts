import type { Redis } from 'ioredis';
import { NO_AGENT, VERSION } from '../protocol/keys.js';
import { type Presence, readPresences } from '../protocol/presence.js';

/**
 * What a coordinator knows of the workers. It uses only this machine's clock, so other clocks need
 * not agree.
 */
export class Fleet {
  readonly #redis: Redis;
  readonly #remote: string;
  #all: Presence[] = [];
  /** By job id, when the job's worker last showed that it is alive, and that worker's lease. */
  #holders = new Map<string, { heardAt: number; leaseMs: number }>();
  #refreshedAt = 0;
  #watchingSince = 0;

  constructor(redis: Redis, remote: string) {
    this.#redis = redis;
    this.#remote = remote;
  }

  /** The time since Redis last answered a refresh. */
  get unreachableForMs(): number {
    return Date.now() - this.#refreshedAt;
  }

  /** The workers for this remote that have another version. */
  get mismatched(): Presence[] {
    return this.#all.filter((it) => it.remote === this.#remote && it.version !== VERSION);
  }

  get usable(): Presence[] {
    return this.#all.filter((it) => it.remote === this.#remote && it.version === VERSION);
  }

  get otherRemotes(): string[] {
    return [...new Set(this.#all.map(({ remote }) => remote))].filter((it) => it !== this.#remote);
  }

  /** Whether a worker would take a job for that agent, once it has a free slot. */
  offers(agent: string, except?: string): boolean {
    return this.usable.some(
      ({ name, agents }) =>
        name !== except &&
        (agent === NO_AGENT || agents.some((it) => it.name === agent && !it.outUntil)),
    );
  }

  async refresh(longestGapMs: number): Promise<void> {
    const beats = new Map(this.#all.map(({ id, beat }) => [id, beat]));
    this.#all = await readPresences(this.#redis);
    const now = Date.now();
    // While Redis was unreachable or this machine was asleep, no heartbeat could be seen, so that
    // time does not count.
    if (now - this.#refreshedAt > longestGapMs) this.#watchingSince = now;
    this.#refreshedAt = now;
    for (const { jobs, leaseMs } of this.#all.filter(({ id, beat }) => beats.get(id) !== beat))
      for (const { id } of jobs)
        if (this.#holders.has(id)) this.#holders.set(id, { heardAt: now, leaseMs });
  }

  /** Counts the job as alive now, which restarts its lease. */
  markAlive(job: string): void {
    const { leaseMs = Infinity } = this.#holders.get(job) ?? {};
    this.#holders.set(job, { heardAt: Date.now(), leaseMs });
  }

  forget(job: string): void {
    this.#holders.delete(job);
  }

  /** Whether the job has shown no sign of life for the shorter of the two leases, while Redis was reachable. */
  isSilent(job: string, runsLeaseMs: number): boolean {
    const { heardAt = 0, leaseMs = Infinity } = this.#holders.get(job) ?? {};
    return (
      this.#refreshedAt - Math.max(heardAt, this.#watchingSince) > Math.min(leaseMs, runsLeaseMs)
    );
  }
}
