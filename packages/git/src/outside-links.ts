import { createHash } from 'node:crypto';
import { existsSync, readlinkSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, join, relative } from 'node:path';
import { isWithin } from '@ci/files';
import { isDependencyFolder } from './dependency-folders.js';
import { type Git, splitEntries } from './git.js';

/**
 * Whether that absolute path is a link which must not land. One that leads out of the checkout would mean
 * something else in the user's. And a merge replaces an ignored folder with a link of the same name.
 */
export function isOutsideLink(path: string, top: string): boolean {
  const target = readTarget(path);
  if (target === undefined) return false;
  return (
    isAbsolute(target) ||
    /^\.\.(\/|$)/.test(join(relative(top, dirname(path)), target)) ||
    (existsSync(path) && !isWithin(realpathSync.native(path), top)) ||
    isDependencyFolder(path)
  );
}

/** The outside links among these absolute paths, apart from those that `base` has and that were only moved. */
export async function findNewOutsideLinks(
  paths: string[],
  { top, git }: { top: string; git: Git },
  base: string,
): Promise<string[]> {
  const links = paths.filter((path) => isOutsideLink(path, top));
  if (links.length === 0) return [];
  const known = splitEntries(await git(['ls-tree', '-r', '-z', base]))
    .filter((entry) => entry.startsWith('120000'))
    .map((entry) => entry.split(/\s/)[2]);
  const idOf = (target = ''): string =>
    createHash(base.length > 40 ? 'sha256' : 'sha1')
      .update(`blob ${Buffer.byteLength(target)}\0${target}`)
      .digest('hex');
  return links.filter((path) => !known.includes(idOf(readTarget(path))));
}

function readTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}
