import { existsSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { realPath } from '@ci/files';
import { ask, fileAt, fromLatin1, type Git, joinEntries } from './git.js';

import { parseRawDiff, toIndexEntry } from './raw-diff.js';

/**
 * Makes the index the commit $1, changed by the index entries on stdin. Their objects may be in a private
 * repository alone, so $2 lists the paths whose files are then stored from the disk.
 */
const STAGE = `
  git read-tree --reset "$1"
  git update-index -z --index-info
  git update-index -z --add --remove --replace --stdin < "$2"
`;

interface Staging {
  checkout: { top: string; git: Git };
  gitDir: string;
  findOutsideLinks(folder: string, paths: string[]): Promise<Set<string>>;
}

/** Stages the files that a private repository has staged against `base`, so that `git add --force` and `git rm --cached` count. */
export async function takeStaged(
  worktree: Staging,
  privateDir: string,
  base: string,
): Promise<void> {
  const { top, git } = worktree.checkout;
  const [diff, listing] = await Promise.all([
    git([`--git-dir=${privateDir}`, 'diff-index', '--cached', '--raw', '-z', base]),
    git([`--git-dir=${privateDir}`, 'ls-files', '-z', '-t']),
  ]);
  const all = parseRawDiff(diff).filter(({ isUnmerged }) => !isUnmerged);
  const links = await worktree.findOutsideLinks(
    top,
    all.map(({ path }) => path),
  );
  const isBeyondLink = (file: string): boolean => realPath(dirname(file)) !== dirname(file);
  const changes = all.filter(
    ({ path, after }) => !after || !(links.has(path) || isBeyondLink(join(top, fromLatin1(path)))),
  );
  const list = join(worktree.gitDir, 'scratch-paths');
  writeFileSync(list, joinEntries(changes.flatMap(({ path, after }) => (after ? path : []))));
  // Removals come first, since a file may have to take the place of a folder.
  const input = joinEntries(changes.map((it) => toIndexEntry(it, 'after')).sort());
  await git([base, list], { script: STAGE, input });

  // The files that a sparse checkout has taken off the disk are not deleted.
  const hidden = Array.from(
    listing.toString('latin1').matchAll(/(?:^|\0)S ([^\0]+)/g),
    ([, path = '']) => path,
  ).filter((path) => !existsSync(fileAt(top, path)));
  if (hidden.length > 0)
    await ask(git, ['checkout-index', '-z', '--stdin'], { input: joinEntries(hidden) });
}
