import { cpSync, lstatSync } from 'node:fs';
import { join, relative } from 'node:path';
import { filesUnder } from '@ci/files';
import { listSome } from '@ci/schema';
import { isDependencyFolder } from './dependency-folders.js';
import type { WorktreeFiles } from './worktree-files.js';

/** What tools keep for themselves. No work needs them. */
export const CACHE =
  /(^|\/)(__pycache__|\.\w*_?cache|\.vite|\.vite-temp|\.turbo|\.gradle|\.nyc_output|\.tox|\.git)(\/|$)|\.(pyc|tsbuildinfo)$|(^|\/)(\.coverage|\.DS_Store|\.eslintcache|\.claude\/settings\.local\.json)$/;

/** These folders usually hold build output, but an ignore rule for them can match a source folder too. */
const BUILD_OUTPUT =
  /^(build|out|coverage)\/|(^|\/)(dist|target|\.next|\.nuxt)\/|\/coverage\/(lcov|clover|coverage-)|^[^/]+\.log$/;

const MAX_IN_A_FOLDER = 5000;
const MAX_LISTED = 20;
const MAX_KEPT = 200;
const MAX_KEPT_BYTES = 1024 * 1024;

/**
 * The files that a step has written and that git ignores, so that its commit lacks them. They are relative
 * to the project, with build output last. `ignored` is all that git ignores, by absolute path.
 */
export function findIgnoredWork(files: WorktreeFiles, ignored: string[]): string[] {
  const { preparedAt, worktree } = files;
  const inProject = (path: string): string => relative(worktree.root, path);
  const written = ignored
    .filter((path) => !isDependencyFolder(path) && !isCache(inProject(path)))
    .flatMap((path) => filesUnder(path, { most: MAX_IN_A_FOLDER }))
    .filter((path) => (lstatSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0) > preparedAt)
    .map(inProject)
    .filter((path) => !isCache(path));
  return [...written.filter((it) => !isBuildOutput(it)), ...written.filter(isBuildOutput)];
}

/**
 * The ignored files that a failing check most likely needed. Files that its command or output names
 * come first.
 */
export function rankLikelyNeeded(ignoredWork: string[], said: string): string[] {
  // An import names a file without its extension.
  const isNamed = (path: string): boolean =>
    said.includes(
      path
        .split('/')
        .slice(-2)
        .join('/')
        .replace(/(?<=\w)\.\w+$/, ''),
    );
  return [...new Set([...ignoredWork.filter(isNamed), ...ignoredWork])].slice(0, MAX_LISTED);
}

/**
 * Copies ignored work into `folder`, within limits of size and number, before the worktree is
 * cleared. Returns the ignored work that is not build output, and a sentence that names any of it without a copy.
 */
export function keepIgnoredWork(
  root: string,
  ignoredWork: string[],
  folder: string,
): { paths: string[]; caveat: string } {
  const kept = ignoredWork.slice(0, MAX_KEPT).filter((path) => {
    const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= MAX_KEPT_BYTES;
  });
  // The suffix keeps test runners from finding the copies.
  for (const path of kept)
    cpSync(join(root, path), join(folder, `${path.replace(/^(\.\.\/)+/, '')}.ignored`));
  const paths = ignoredWork.filter((path) => !isBuildOutput(path));
  const uncopied = paths.filter((path) => !kept.includes(path));
  const caveat = ` Only ${MAX_KEPT} plain files of up to 1 MiB are copied, so there is none of ${listSome(uncopied, 5)}.`;
  return { paths, caveat: uncopied.length > 0 ? caveat : '' };
}

export function isCache(path: string): boolean {
  return CACHE.test(path);
}

function isBuildOutput(path: string): boolean {
  return BUILD_OUTPUT.test(path);
}
