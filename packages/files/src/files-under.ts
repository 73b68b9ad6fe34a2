import { lstatSync, readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { statIfPresent } from './read-text.js';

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
