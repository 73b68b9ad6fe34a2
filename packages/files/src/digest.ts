import { createHash } from 'node:crypto';
import { closeSync, constants, lstatSync, openSync, readlinkSync, readSync } from 'node:fs';
import { errorCode } from '@ci/schema/internal';
import { statIfPresent } from './read-text.js';

const CHUNK_BYTES = 64 * 1024;

export function digestText(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 32);
}

/** A digest of a file's content, execute bit and link target. Undefined if there is no file. */
export function digestFile(path: string): string | undefined {
  try {
    const isLink = lstatSync(path).isSymbolicLink();
    const stats = statIfPresent(path);
    if (!stats?.isFile()) return isLink ? digestText(readlinkSync(path)) : undefined;
    const hash = createHash('sha256').update(isLink ? readlinkSync(path) : '');
    const chunk = Buffer.allocUnsafe(Math.min(stats.size + 1, CHUNK_BYTES));
    const file = openSync(path, 'r');
    for (let size = readSync(file, chunk); size > 0; size = readSync(file, chunk)) {
      hash.update(chunk.subarray(0, size));
    }
    closeSync(file);
    return hash.digest('hex').slice(0, 32) + (stats.mode & constants.S_IXUSR ? '+x' : '');
  } catch (error) {
    const code = errorCode(error);
    return code === 'ENOENT' || code === 'ENOTDIR' ? undefined : `unreadable: ${code}`;
  }
}

export function isExecutableDigest(digest = ''): boolean {
  return digest.endsWith('+x');
}
