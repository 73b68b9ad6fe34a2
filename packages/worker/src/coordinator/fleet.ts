import type { Redis } from 'ioredis';
import { NO_AGENT, VERSION } from '../protocol/keys.js';
import { type Presence, readPresences } from '../protocol/presence.js';

/** What a coordinator knows of the workers. It goes by its own clock alone. */
export class Fleet {
  readonly #redis: Redis;
  readonly #remote: string;
  #all: Presence[] = [];
  /** When each job's worker last showed that it lives, and that worker's lease. */
  #holders = new Map<string, { heardAt: number; leaseMs: number }>();
  #lookedAt = 0;
  #watchingSince = 0;

  constructor(redis: Redis, remote: string) {
    this.#redis = redis;
    this.#remote = remote;
  }

  /** For how long Redis has not answered. */
  get blindForMs(): number {
    return Date.now() - this.#lookedAt;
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

  async look(longestGapMs: number): Promise<void> {
    const beats = new Map(this.#all.map(({ id, beat }) => [id, beat]));
    this.#all = await readPresences(this.#redis);
    const now = Date.now();
    // While Redis was away, or this machine asleep, no worker could be heard.
    if (now - this.#lookedAt > longestGapMs) this.#watchingSince = now;
    this.#lookedAt = now;
    for (const { jobs, leaseMs } of this.#all.filter(({ id, beat }) => beats.get(id) !== beat))
      for (const { id } of jobs)
        if (this.#holders.has(id)) this.#holders.set(id, { heardAt: now, leaseMs });
  }

  /** Counts a job's silence from now. */
  hear(job: string): void {
    const { leaseMs = Infinity } = this.#holders.get(job) ?? {};
    this.#holders.set(job, { heardAt: Date.now(), leaseMs });
  }

  forget(job: string): void {
    this.#holders.delete(job);
  }

  /** Whether nothing has been heard of the job for the shorter of the two leases, though it could have been. */
  isSilent(job: string, runsLeaseMs: number): boolean {
    const { heardAt = 0, leaseMs = Infinity } = this.#holders.get(job) ?? {};
    return this.#lookedAt - Math.max(heardAt, this.#watchingSince) > Math.min(leaseMs, runsLeaseMs);
  }
}
