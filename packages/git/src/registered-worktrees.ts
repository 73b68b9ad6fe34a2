import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import {
  digestText,
  listFolder,
  makeFolder,
  readText,
  removeTree,
  scratchPathBeside,
} from '@ci/files';
import { removeIfEmpty, removeLargeTree } from '@ci/files/internal';

import { ask, gitIn } from './git.js';
import type { Repository } from './repository.js';

// We add and remove git's records of our worktrees by hand, each with one rename. While `git worktree add` is
// under way, the user's `git gc` fails on the half-made record, or prunes it. `git worktree prune` would also
// forget the user's own worktrees on an unmounted disk, and `git worktree remove` refuses a damaged worktree.

type Registry = Pick<Repository, 'commonDir'>;

/** Records an empty worktree at `path` whose HEAD is `commit`, as gitrepository-layout describes. Returns the record's folder. */
export async function addRecord(
  { commonDir, env }: Repository,
  path: string,
  commit: string,
): Promise<string> {
  const record = join(commonDir, 'worktrees', `${basename(path)}-${digestText(path).slice(0, 8)}`);
  const draft = scratchPathBeside(dirname(record));
  const hasReftable = existsSync(join(commonDir, 'reftable'));
  for (const folder of [join(path, '.git'), hasReftable ? join(draft, 'reftable') : draft])
    makeFolder(folder);
  try {
    const files = { HEAD: commit, commondir: commonDir, gitdir: join(path, '.git') };
    for (const [name, line] of Object.entries(files)) writeFileSync(join(draft, name), `${line}\n`);
    // With reftable, the file HEAD only marks the folder as git's. The real HEAD is in the table.
    if (hasReftable)
      await gitIn(path, env, { GIT_DIR: draft })(['update-ref', '--no-deref', 'HEAD', commit]);
    writeFileSync(join(draft, 'commondir'), '../..\n');
    makeFolder(dirname(record));
    renameSync(draft, record);
    return record;
  } finally {
    removeTree(draft);
  }
}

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
  forgetWorktree(registry, path);
}

/** Deletes git's record of a worktree, and leaves whatever is at its path. */
export function forgetWorktree(registry: Registry, path: string): void {
  for (const { gitDir } of readRegistered(registry).filter((it) => it.path === path)) {
    const removed = scratchPathBeside(dirname(gitDir));
    renameSync(gitDir, removed);
    removeTree(removed);
  }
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
  const registry = { commonDir: resolve(root, commonDir) };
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
