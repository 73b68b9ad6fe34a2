import { readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { listFolder, readText, removeTree } from '@ci/files';
import { removeIfEmpty, removeLargeTree } from '@ci/files/internal';
import pLimit from 'p-limit';
import { ask, gitIn } from './git.js';
import type { Repository } from './repository.js';

// We remove our worktrees by hand. `git worktree prune` would also forget the user's own worktrees
// on an unmounted disk, and `git worktree remove` refuses a damaged worktree.

type Registry = Pick<Repository, 'commonDir' | 'inTurn'>;

/** The folder in which the repository keeps its record of the worktree at `path`, if it has one. */
export function findRecord(registry: Registry, path: string): string | undefined {
  return readRegistered(registry).find((it) => it.path === path)?.gitDir;
}

/** The folder that the `.git` file in `path` points to. */
export function readGitDir(path: string): string {
  const pointer = readFileSync(join(path, '.git'), 'utf8');
  return resolve(path, pointer.replace(/^gitdir: |\n$/g, ''));
}

/** The paths of the repository's worktrees that lie in a folder of that name. */
export function listWorktrees(registry: Registry, folderName: string): string[] {
  return readRegistered(registry)
    .map(({ path }) => path)
    .filter((path) => basename(dirname(path)) === folderName);
}

/** Deletes a worktree's files, and then git's record of it. Either may be gone already. */
export async function removeWorktree(registry: Registry, path: string): Promise<void> {
  await removeLargeTree(path);
  await forgetWorktree(registry, path);
}

/** Deletes git's record of a worktree, and leaves whatever is at its path. */
export async function forgetWorktree(registry: Registry, path: string): Promise<void> {
  await registry.inTurn(() => {
    for (const it of readRegistered(registry)) if (it.path === path) removeTree(it.gitDir);
  });
}

/**
 * Removes every worktree in a folder of that name, and then the folder. Returns how many there
 * were.
 */
export async function removeWorktrees(
  { root, env }: { root: string; env: NodeJS.ProcessEnv },
  folderName: string,
): Promise<number> {
  const commonDir = await ask(gitIn(root, env), ['rev-parse', '--git-common-dir']).catch(() => '');
  if (!commonDir) return 0;
  const registry = { commonDir: resolve(root, commonDir), inTurn: pLimit(1) };
  const paths = listWorktrees(registry, folderName);
  for (const path of paths) await removeWorktree(registry, path);
  for (const folder of new Set(paths.map((path) => dirname(path)))) removeIfEmpty(folder);
  return paths.length;
}

function readRegistered({ commonDir }: Registry): { gitDir: string; path: string }[] {
  return listFolder(join(commonDir, 'worktrees')).flatMap((name) => {
    const gitDir = join(commonDir, 'worktrees', name);
    const pointer = readText(join(gitDir, 'gitdir'))?.replace(/\n$/, '');
    return pointer ? { gitDir, path: dirname(resolve(gitDir, pointer)) } : [];
  });
}
