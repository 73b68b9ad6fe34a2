import { dirname, join, resolve } from 'node:path';
import { readText, realPath, statIfPresent } from '@ci/files';

/** Where the history of the repository around a path is kept. For a linked worktree, that is outside it. */
export function gitFoldersOf(path: string): string[] {
  const dotGit = join(path, '.git');
  const stats = statIfPresent(path)?.isDirectory() ? statIfPresent(dotGit) : undefined;
  if (!stats) return dirname(path) === path ? [] : gitFoldersOf(dirname(path));
  const pointer = stats.isFile() ? /^gitdir: (.+)/.exec(readText(dotGit) ?? '')?.[1] : '.git';
  if (!pointer) return [];
  const own = resolve(path, pointer);
  return [own, resolve(own, readText(join(own, 'commondir'))?.trim() ?? '.')].map(realPath);
}
