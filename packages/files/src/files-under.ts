import { lstatSync, readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { statIfPresent } from './read-text.js';

interface Options {
  depth?: number;
  followLinks?: boolean;
  /** The search stops once it has found this many files. */
  most?: number;
}

/** Every file at or under `path`. Links to folders are followed only if asked, and never in circles. */
export function filesUnder(path: string, options: Options = {}): string[] {
  const {
    depth = Number.POSITIVE_INFINITY,
    followLinks,
    most = Number.POSITIVE_INFINITY,
  } = options;
  const files: string[] = [];
  function visit(current: string, above: string[]): void {
    if (files.length >= most) return;
    try {
      const stats = lstatSync(current);
      if (!(followLinks ? statIfPresent(current) : stats)?.isDirectory()) {
        files.push(current);
        return;
      }
      const real = realpathSync(current);
      if (above.length >= depth || above.includes(real)) return;
      for (const name of readdirSync(current)) visit(join(current, name), [...above, real]);
    } catch {
      // The path is gone, or may not be read.
    }
  }
  visit(path, []);
  return files;
}
