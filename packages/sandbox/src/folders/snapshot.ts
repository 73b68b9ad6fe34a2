import { lstatSync, readdirSync, readlinkSync } from 'node:fs';
import { errorCode } from '@ci/schema';

/** What is known of a file, folder or link without reading it. */
export interface Entry {
  kind: 'file' | 'folder' | 'link' | 'other';
  mode: number;
  size: number;
  mtimeMs: number;
  /** No program can set this back, so with the inode it tells of any change. */
  ctimeMs: number;
  ino: number;
  link?: string;
}

/** Every entry under a folder, by its relative path. A folder comes before what it holds. */
export type Snapshot = Map<string, Entry>;

/** One path that differs between two snapshots. */
export interface Change {
  path: string;
  before?: Entry;
  after?: Entry;
}

/** It follows no link. */
export function takeSnapshot(root: string): Snapshot {
  const snapshot: Snapshot = new Map();
  const folders = [''];
  for (const folder of folders) {
    for (const name of namesIn(`${root}/${folder}`)) {
      const entry = readEntry(`${root}/${folder}${name}`);
      if (entry) snapshot.set(folder + name, entry);
      if (entry?.kind === 'folder') folders.push(`${folder}${name}/`);
    }
  }
  return snapshot;
}

/** The paths that were added, removed or written to. */
export function compareSnapshots(earlier: Snapshot, later: Snapshot): Change[] {
  const removed = [...earlier].flatMap(([path, before]) =>
    later.has(path) ? [] : { path, before },
  );
  const written = [...later].flatMap(([path, after]) => {
    const before = earlier.get(path);
    const isUntouched =
      before?.kind === after.kind &&
      (after.kind === 'folder'
        ? before.mode === after.mode
        : before.ino === after.ino &&
          before.ctimeMs === after.ctimeMs &&
          before.size === after.size);
    return isUntouched ? [] : { path, before, after };
  });
  return [...removed, ...written];
}

export function readEntry(path: string): Entry | undefined {
  try {
    const stats = lstatSync(path);
    const { size, mtimeMs, ctimeMs, ino } = stats;
    const isLink = stats.isSymbolicLink();
    const kind = stats.isFile()
      ? 'file'
      : stats.isDirectory()
        ? 'folder'
        : isLink
          ? 'link'
          : 'other';
    const link = isLink ? readlinkSync(path) : undefined;
    return { kind, mode: stats.mode & 0o777, size, mtimeMs, ctimeMs, ino, link };
  } catch (error) {
    if (isGone(error)) return undefined;
    throw error;
  }
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return [];
    throw error;
  }
}

function isGone(error: unknown): boolean {
  return ['ENOENT', 'ENOTDIR'].includes(errorCode(error) ?? '');
}
