import { createHash } from 'node:crypto';
import { closeSync, lstatSync, openSync, readdirSync, readlinkSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { statIfPresent } from '@ci/files';
import { errorCode } from '@ci/schema';

const chunk = Buffer.allocUnsafe(256 * 1024);

export function digestText(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 32);
}

/** A digest of a file's content and, for a link, where it leads. Undefined if there is no file. */
export function digestFile(path: string): string | undefined {
  try {
    const isLink = lstatSync(path).isSymbolicLink();
    const hash = createHash('sha256').update(isLink ? readlinkSync(path) : '');
    if (statIfPresent(path)?.isFile()) {
      const file = openSync(path, 'r');
      for (let size = readSync(file, chunk); size > 0; size = readSync(file, chunk)) {
        hash.update(chunk.subarray(0, size));
      }
      closeSync(file);
    } else if (!isLink) return undefined;
    return hash.digest('hex').slice(0, 32);
  } catch (error) {
    const code = errorCode(error);
    return code === 'ENOENT' || code === 'ENOTDIR' ? undefined : `unreadable: ${code}`;
  }
}

/** Every file at or under `path`. Links are listed, not followed. */
export function filesUnder(path: string): string[] {
  try {
    if (!lstatSync(path).isDirectory()) return [path];
    return readdirSync(path).flatMap((name) => filesUnder(join(path, name)));
  } catch {
    return [];
  }
}
