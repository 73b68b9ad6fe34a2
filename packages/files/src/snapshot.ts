import { isUtf8 } from 'node:buffer';
import { chmodSync, lstatSync, readdirSync, readlinkSync } from 'node:fs';
import { errorCode } from '@ci/schema';

/** What is known of a file, folder or link without reading it. */
export interface Entry {
  kind: 'file' | 'folder' | 'link' | 'other';
  mode: number;
  size: number;
  mtimeMs: number;
  /** No program can set the ctime back, so together with the inode it reveals any change. */
  ctimeMs: number;
  ino: number;
  link?: string;
  /** Whether the entry's path is invalid UTF-8, so that no string can name it. */
  isMisnamed?: boolean;
}

type Path = string | Buffer;

/** Every entry under a folder, by its relative path. A folder comes before what it holds. */
export type Snapshot = Map<string, Entry>;

/** One path that differs between two snapshots. */
export interface Change {
  path: string;
  before?: Entry;
  after?: Entry;
}

/**
 * Lists everything under a folder, following no links. An entry that its owner has made unreadable
 * is made readable.
 */
export function takeSnapshot(root: string): Snapshot {
  const snapshot: Snapshot = new Map();
  const folders: [string, Path][] = [['', root]];
  for (const [prefix, folder] of folders) {
    for (const [name, path] of listWithPaths(folder)) {
      const entry = readMakingReadable(path);
      if (entry)
        snapshot.set(
          prefix + name,
          typeof path === 'string' ? entry : { ...entry, isMisnamed: true },
        );
      if (entry?.kind === 'folder') folders.push([`${prefix}${name}/`, path]);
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

export function readEntry(path: Path): Entry | undefined {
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

function readMakingReadable(path: Path): Entry | undefined {
  const entry = readEntry(path);
  const needed = entry?.kind === 'folder' ? 0o500 : 0o400;
  if (!entry || (entry.mode & needed) === needed || process.getuid?.() === 0) return entry;
  chmodSync(path, entry.mode | needed);
  return readEntry(path);
}

function listWithPaths(folder: Path): [name: string, path: Path][] {
  try {
    const names = readdirSync(folder);
    if (typeof folder === 'string' && !names.some((name) => name.includes('\ufffd')))
      return names.map((name) => [name, `${folder}/${name}`]);
    return readdirSync(folder, 'buffer').map((name) => {
      const path = Buffer.concat([Buffer.from(folder), Buffer.from('/'), name]);
      return [name.toString(), isUtf8(path) ? path.toString() : path];
    });
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return [];
    throw error;
  }
}

function isGone(error: unknown): boolean {
  return ['ENOENT', 'ENOTDIR'].includes(errorCode(error) ?? '');
}
