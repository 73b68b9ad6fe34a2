import { basename, dirname, join } from 'node:path';
import { readFolder } from '@ci/files/internal';
import { fromLatin1, type Git, joinEntries, splitEntries } from './git.js';

/**
 * With `core.ignorecase`, git takes `Button.js` for the `button.js` that its index has, and so misses such a
 * rename. Given the Latin-1 paths that are new when case counts, this drops their old spellings from the
 * index, and returns those that are to be added.
 */
export async function applyCaseRenames(git: Git, root: string, added: string[]): Promise<string[]> {
  if (added.length === 0) return [];
  const [indexed, ignored] = await Promise.all([
    git(['ls-files', '-z', ':/']),
    // Ignore rules still match in any case.
    git([], { script: 'git check-ignore -z --stdin || [ $? = 1 ]', input: joinEntries(added) }),
  ]);
  const paths = splitEntries(indexed, 'latin1');
  const spellings = new Map(paths.map((path) => [fold(path), path]));
  const isIgnored = new Set(splitEntries(ignored, 'latin1'));
  const names = new Map<string, Set<string>>();
  const isSpelledSo = (path: string): boolean => {
    const folder = dirname(path);
    if (!names.has(folder))
      names.set(folder, new Set(readFolder(join(root, folder)).map((it) => it.name)));
    return (
      /^[./]+$/.test(path) ||
      (names.get(folder)?.has(basename(path)) === true && isSpelledSo(folder))
    );
  };
  // If the index has a folder in two spellings, a disk that ignores case has only one, and nobody renamed it.
  const folders = new Set(paths.map((path) => dirname(path)));
  const isMerged = (path: string, old: string): boolean =>
    dirname(path) !== dirname(old) && folders.has(dirname(path));

  const renamed: string[] = [];
  const kept = added.filter((path) => {
    const old = spellings.get(fold(path));
    if (!old || isSpelledSo(fromLatin1(old))) return !isIgnored.has(path);
    return !isMerged(path, old) && renamed.push(old) > 0;
  });
  if (renamed.length > 0)
    await git(['update-index', '-z', '--force-remove', '--stdin'], { input: joinEntries(renamed) });
  return kept;
}

function fold(path: string): string {
  return fromLatin1(path).toLowerCase();
}
