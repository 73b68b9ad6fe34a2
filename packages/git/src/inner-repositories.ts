import { existsSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { statIfPresent } from '@ci/files';
import { readFolder } from '@ci/files/internal';
import { isDependencyFolder } from './dependency-folders.js';
import { ask, gitIn, splitEntries } from './git.js';

/** How far below an ignored folder a repository is looked for. */
const DEPTH = 3;

/**
 * Finds the git repositories among the ignored entries in which a file changed, or a commit was
 * made, after `since`. No checkpoint holds their files. The returned paths are relative to `root`.
 */
export async function findChangedRepositories(
  ignored: string[],
  { root, env, since }: { root: string; env: NodeJS.ProcessEnv; since: number },
): Promise<string[]> {
  const changed: string[] = [];
  for (const folder of ignored.flatMap((it) => repositoriesIn(resolve(root, it), DEPTH))) {
    const git = gitIn(folder, env);
    // A commit writes to `logs/HEAD` or, in a repository with reftable, to `tables.list`.
    const logs = await ask(git, [
      'rev-parse',
      '--git-path',
      'logs/HEAD',
      '--git-path',
      'reftable/tables.list',
    ]);
    if (logs === undefined) continue;
    const status = ['--no-optional-locks', 'status', '--porcelain', '-z', '--no-renames', '-uall'];
    const edited = splitEntries(await git(status)).map((entry) => entry.slice('XY '.length));
    const isNew = (path: string): boolean =>
      (statIfPresent(path) ?? statIfPresent(resolve(path, '..')) ?? { ctimeMs: 0 }).ctimeMs > since;
    if (
      [...logs.split('\n').filter((it) => existsSync(resolve(folder, it))), ...edited].some(
        (path) => isNew(resolve(folder, path)),
      )
    )
      changed.push(relative(root, folder));
  }
  return changed;
}

function repositoriesIn(path: string, depth: number): string[] {
  if (isDependencyFolder(path)) return [];
  if (existsSync(join(path, '.git'))) return [path];
  return (depth > 0 ? readFolder(path) : []).flatMap((it) =>
    it.isDirectory() ? repositoriesIn(join(path, it.name), depth - 1) : [],
  );
}
