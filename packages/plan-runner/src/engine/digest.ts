import { createHash } from 'node:crypto';
import {
  closeSync,
  constants,
  lstatSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  realpathSync,
} from 'node:fs';
import { join } from 'node:path';
import { statIfPresent } from '@ci/files/internal';
import { errorCode } from '@ci/schema/internal';

const chunk = Buffer.allocUnsafe(256 * 1024);

export function digestText(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 32);
}

/** The text of a task, less what does not alter it: line ends, outer space and ticked boxes. */
export function essenceOf(task: string): string {
  return task
    .replace(/\r\n?/g, '\n')
    .replace(/^([ \t]*(?:[-*+]|\d+[.)]) +)\[[xX]\]/gm, '$1[ ]')
    .trim();
}

/** A digest of a file's content, execute bit and link target. Undefined if there is no file. */
export function digestFile(path: string): string | undefined {
  try {
    const isLink = lstatSync(path).isSymbolicLink();
    const stats = statIfPresent(path);
    if (!stats?.isFile()) return isLink ? digestText(readlinkSync(path)) : undefined;
    const hash = createHash('sha256').update(isLink ? readlinkSync(path) : '');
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

/** Every file at or under `path`. Links to folders are followed only if asked, and never in circles. */
export function filesUnder(
  path: string,
  { depth = Number.POSITIVE_INFINITY, followLinks = false } = {},
  above: string[] = [],
): string[] {
  try {
    const stats = lstatSync(path);
    if (!(followLinks ? statIfPresent(path) : stats)?.isDirectory()) return [path];
    const real = realpathSync(path);
    if (depth === 0 || above.includes(real)) return [];
    const deeper = { depth: depth - 1, followLinks };
    return readdirSync(path).flatMap((name) =>
      filesUnder(join(path, name), deeper, [...above, real]),
    );
  } catch {
    return [];
  }
}
