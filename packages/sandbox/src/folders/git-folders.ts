import { dirname, join, resolve } from 'node:path';
import { readText, realPath, statIfPresent } from '@ci/files';

/**
 * The git folders of the repository that contains a path. A linked worktree's git folders are
 * outside it.
 */
export function gitFoldersOf(path: string): string[] {
  const dotGit = join(path, '.git');
  const stats = statIfPresent(path)?.isDirectory() ? statIfPresent(dotGit) : undefined;
  if (!stats) return dirname(path) === path ? [] : gitFoldersOf(dirname(path));
  const pointer = stats.isFile() ? /^gitdir: (.+)/.exec(readText(dotGit) ?? '')?.[1] : '.git';
  if (!pointer) return [];
  const own = resolve(path, pointer);
  return [own, resolve(own, readText(join(own, 'commondir'))?.trim() ?? '.')].map(realPath);
}
