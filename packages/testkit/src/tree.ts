import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';

/**
 * Lists everything under a folder with its mode and a digest of its content, for comparing two
 * trees.
 */
export function describeTree(folder: string, inside = ''): string[] {
  return readdirSync(join(folder, inside))
    .sort()
    .flatMap((name) => {
      const path = join(inside, name);
      const file = join(folder, path);
      const stats = lstatSync(file);
      if (stats.isSymbolicLink()) return [`${path} -> ${readlinkSync(file)}`];
      const line = `${path} ${stats.mode.toString(8)}`;
      if (stats.isDirectory()) return [line, ...describeTree(folder, path)];
      return [`${line} ${createHash('sha1').update(readFileSync(file)).digest('hex')}`];
    });
}
