import type { Redis } from 'ioredis';
import * as z from 'zod/mini';
import { number, parse, text } from './fields.js';
import { KEYS } from './keys.js';

/**
 * A worker's heartbeat, which it writes twice a second. Every version must be able to read every
 * other version's.
 */
export interface Presence {
  id: string;
  name: string;
  version: string;
  /** The git remote that the worker serves, without credentials. */
  remote: string;
  slots: number;
  leaseMs: number;
  /** A counter that rises with every heartbeat. */
  beat: number;
  /** The agents that the worker offers. If `outUntil` is set, it takes no job for that agent until then. */
  agents: { name: string; outUntil?: string }[];
  /** The jobs that the worker holds. A finished job stays listed until its coordinator has the result. */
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
