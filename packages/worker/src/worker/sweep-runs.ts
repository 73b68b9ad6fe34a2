import { join } from 'node:path';
import { listFolder, removeTree, statIfPresent } from '@ci/files';
import type { Redis } from 'ioredis';
import { KEEP_MS, KEYS } from '../protocol/keys.js';
import type { Slot } from './slot.js';

/** Deletes what idle slots and the folder of ignored files hold of runs that were reset or deleted. */
export async function sweepRuns(
  redis: Redis,
  idle: Slot[],
  ignoredDir: string | undefined,
): Promise<void> {
  const kept = ignoredDir ? listFolder(ignoredDir) : [];
  const ids = [...new Set([...kept, ...idle.flatMap(({ runId }) => runId ?? [])])];
  if (ids.length === 0) return;
  const marks = await redis.mget(ids.map(KEYS.forgotten));
  const forgotten = new Set<string | undefined>(ids.filter((_id, at) => marks[at]));
  await Promise.all(idle.filter(({ runId }) => forgotten.has(runId)).map((it) => it.close()));
  for (const id of kept) {
    const folder = join(ignoredDir ?? '', id);
    // Redis forgets a run after this long, and so cannot tell a worker that was away.
    const isOld = (statIfPresent(folder)?.mtimeMs ?? 0) < Date.now() - KEEP_MS;
    if (forgotten.has(id) || isOld) removeTree(folder);
  }
}
