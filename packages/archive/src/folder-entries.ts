import {
  closeSync,
  lstatSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  type Stats,
  statSync,
} from 'node:fs';
import { join } from 'node:path';
import { IterateError } from '@ci/schema';
import type { Entry } from './entry.js';

const READ_BYTES = 1024 * 1024;

/** A folder and all that is under it, each folder before its contents. Links are not followed. */
export function* folderEntries(folder: string, path = ''): Generator<Entry> {
  const file = join(folder, path);
  if (path.includes('\ufffd') && !lstatSync(file, { throwIfNoEntry: false })) {
    throw new IterateError('UNREADABLE_FILE', `The name of ${file} is not UTF-8`, {
      hint: 'Rename it.',
    });
  }
  const stats = path === '' ? statSync(file) : lstatSync(file);
  const type = typeOf(stats);
  const size = type === 'file' ? stats.size : 0;
  const target = type === 'symlink' ? readlinkSync(file) : undefined;
  yield {
    path,
    type,
    mode: stats.mode,
    mtime: stats.mtime,
    size,
    target,
    content: () => read(file, size),
  };
  if (type !== 'directory') return;
  for (const name of readdirSync(file).sort()) yield* folderEntries(folder, join(path, name));
}

function typeOf(stats: Stats): Entry['type'] {
  if (stats.isFile()) return 'file';
  if (stats.isDirectory()) return 'directory';
  return stats.isSymbolicLink() ? 'symlink' : 'other';
}

/** Reads exactly `size` bytes, since the entry's header has already declared that size. */
function* read(path: string, size: number): Generator<Buffer> {
  const file = openSync(path, 'r');
  try {
    for (let left = size; left > 0; ) {
      const chunk = Buffer.allocUnsafe(Math.min(left, READ_BYTES));
      const length = readSync(file, chunk);
      if (length === 0) {
        throw new IterateError('FILE_CHANGED', `${path} shrank while it was being read`, {
          hint: 'Try again when nothing is writing to it.',
        });
      }
      left -= length;
      yield chunk.subarray(0, length);
    }
  } finally {
    closeSync(file);
  }
}
