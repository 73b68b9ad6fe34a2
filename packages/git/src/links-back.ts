import { lstatSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isWithin, realPath } from '@ci/files';
import { isDependencyFolder, listPackageLinks } from './dependency-folders.js';
import { fromLatin1 } from './git.js';
import type { Worktree } from './worktree.js';

/**
 * Finds an uncommitted entry of a worktree that leads to the code in the user's checkout, such as a link to
 * a `node_modules` that links a workspace's packages. A link to what git ignores there, such as `.env`, is fine.
 */
export async function findLinkBack(worktree: Worktree): Promise<string | undefined> {
  const { top, git } = worktree.repository;
  async function isUsersCode(path: string): Promise<boolean> {
    if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return false;
    const real = realPath(path);
    if (!isWithin(real, top) || real.includes('/node_modules/')) return false;
    const list = ['ls-files', '--', `:(literal)${real}`];
    return (await git(list, { mostBytes: 1 })).length > 0;
  }
  for (const extra of await worktree.listExtra()) {
    const path = join(worktree.path, fromLatin1(extra));
    const isInstalled = isDependencyFolder(path);
    for (const link of [path, ...(isInstalled ? listPackageLinks(path) : [])])
      if (await isUsersCode(link)) return relative(worktree.root, link);
  }
  return undefined;
}
