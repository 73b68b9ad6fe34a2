import { createHash } from 'node:crypto';
import { existsSync, readlinkSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, join, relative } from 'node:path';
import { isWithin } from '@ci/files';
import { ask, fromLatin1, type Git, splitEntries } from './git.js';

interface Scope {
  /** The top of the worktree. */
  top: string;
  /** The user's checkout. */
  user: { top: string; git: Git };
  /** The commit that the worktree's changes are based on. */
  base: string;
}

/**
 * The links that may not land, among these Latin-1 paths within `folder`. One that leads out of the worktree would
 * mean something else in the user's checkout, unless the base has it already. And a merge would replace a folder
 * that git ignores there with a link of the same name.
 */
export async function findOutsideLinks(
  folder: string,
  paths: string[],
  { top, user, base }: Scope,
): Promise<Set<string>> {
  const found = new Set<string>();
  let known: string[] | undefined;
  for (const path of paths) {
    const link = join(folder, fromLatin1(path));
    const target = readTarget(link);
    if (target === undefined) continue;
    known ??= splitEntries(await user.git(['ls-tree', '--full-tree', '-r', '-z', base]))
      .filter((entry) => entry.startsWith('120000'))
      .map((entry) => entry.split(/\s/)[2] ?? '');
    const name = relative(top, link);
    const leadsOut =
      isAbsolute(target) ||
      /^\.\.(\/|$)/.test(join(dirname(name), target)) ||
      (existsSync(link) && !isWithin(realpathSync.native(link), top));
    const isIgnored = ['check-ignore', '--no-index', '--quiet', `${join(user.top, name)}/`];
    if (
      (leadsOut && !known.includes(idOf(target, base))) ||
      (await ask(user.git, isIgnored)) !== undefined
    )
      found.add(path);
  }
  return found;
}

/** The id of a link's object, in the format of `like`. */
function idOf(target: string, like: string): string {
  return createHash(like.length > 40 ? 'sha256' : 'sha1')
    .update(`blob ${Buffer.byteLength(target)}\0${target}`)
    .digest('hex');
}

function readTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}
