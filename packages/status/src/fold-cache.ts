import { readFileSync, type Stats, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { PRIVATE, statIfPresent, writeAtomic } from '@ci/files';
import { foldJournal, type Position, startOfJournal } from './read-journal.js';
import type { RunState } from './run-state.js';

// Readers start from a saved fold, so that a long run shows as fast as a short one.
// The runner never does: it acts on the journal alone. So the cache leaves out what only the runner
// needs and is often its larger part: the digests of the protected settings and files.

/** Raise this when `RunState` or the fold changes. A cache of another version is ignored. */
const CACHE_VERSION = 13;

interface Cache extends Position {
  version: number;
  inode: number;
  mtimeMs: number;
}

/** The run state that a journal's events fold to, or undefined if there is no journal. */
export function readRunState(journalPath: string): RunState | undefined {
  return foldFromCache(journalPath)?.state;
}

export function foldFromCache(journalPath: string): Position | undefined {
  const stats = statIfPresent(journalPath);
  if (!stats) return undefined;
  const from = readCache(journalPath, stats) ?? startOfJournal();
  return from.bytes === stats.size ? from : foldJournal(journalPath, from);
}

export function saveCache(journalPath: string, position: Position): void {
  try {
    const { ino: inode, mtimeMs } = statSync(journalPath);
    const state = { ...position.state, agreed: undefined, lastAgreedFiles: {} };
    const cache: Cache = { version: CACHE_VERSION, inode, mtimeMs, ...position, state };
    writeAtomic(cachePath(journalPath), JSON.stringify(cache), PRIVATE, { durable: false });
  } catch {
    // Without the cache, readers fold the journal from its start.
  }
}

function readCache(journalPath: string, journal: Stats): Cache | undefined {
  try {
    const cache = JSON.parse(readFileSync(cachePath(journalPath), 'utf8')) as Cache;
    const untouched = journal.size === cache.bytes && journal.mtimeMs === cache.mtimeMs;
    const grown = journal.size > cache.bytes && journal.ino === cache.inode;
    return cache.version === CACHE_VERSION && (untouched || grown) ? cache : undefined;
  } catch {
    return undefined;
  }
}

function cachePath(journalPath: string): string {
  return `${dirname(journalPath)}/.fold.json`;
}
