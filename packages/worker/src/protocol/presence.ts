import type { Redis } from 'ioredis';
import * as z from 'zod/mini';
import { number, parse, text } from './fields.js';
import { KEYS } from './keys.js';

/** What a worker says of itself, twice a second. Every version must be able to read this of every other. */
export interface Presence {
  id: string;
  name: string;
  version: string;
  /** The git remote that it works for, with no credentials. */
  remote: string;
  slots: number;
  leaseMs: number;
  /** Counts up while it lives. */
  beat: number;
  /** With `outUntil`, it takes no job for that agent until then. */
  agents: { name: string; outUntil?: string }[];
  /** One that is done stays listed until its coordinator has the result. */
  jobs: { id: string; doing: string; since: string; isDone: boolean }[];
}

const presenceSchema: z.ZodMiniType<Presence> = z.object({
  id: text,
  name: text,
  version: text,
  remote: text,
  slots: number,
  leaseMs: number,
  beat: number,
  agents: z.array(z.object({ name: text, outUntil: z.optional(text) })),
  jobs: z.array(z.object({ id: text, doing: text, since: text, isDone: z.boolean() })),
});

export async function announce(redis: Redis, presence: Presence): Promise<void> {
  await Promise.all([
    redis.set(KEYS.worker(presence.id), JSON.stringify(presence), 'PX', presence.leaseMs),
    redis.sadd(KEYS.workers, presence.id),
  ]);
}

export async function readPresences(redis: Redis): Promise<Presence[]> {
  const ids = await redis.smembers(KEYS.workers);
  const stored = ids.length > 0 ? await redis.mget(ids.map(KEYS.worker)) : [];
  const gone = ids.filter((_, index) => !stored[index]);
  if (gone.length > 0) await redis.srem(KEYS.workers, gone);
  return stored.flatMap((json) => {
    const presence = parse(presenceSchema, json ?? '');
    return presence instanceof Error ? [] : presence;
  });
}
