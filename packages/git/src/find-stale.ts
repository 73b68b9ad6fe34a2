import { accessSync, constants, lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { applyCaseRenames } from './case-renames.js';
import { fileAt, fromLatin1, type Git, gitIn, splitEntries } from './git.js';

/** The paths at which an index is out of date, as Latin-1. */
export interface Stale {
  /** Paths that are in the index, and have changed or are gone. */
  known: string[];
  added: string[];
}

interface Scope {
  root: string;
  env: NodeJS.ProcessEnv;
  pathspec: string[];
  ignoresCase: boolean;
  /**
   * The absolute paths of the submodules. Any other repository within the project counts as a plain
   * folder.
   */
  submodules?: string[];
}

const LIST = ['ls-files', '-z', '--others', '--exclude-standard'];

export async function findStale(git: Git, scope: Scope): Promise<Stale> {
  const list = ['-c', 'core.ignorecase=false', ...LIST, '--modified', '-t', '--'];
  const known: string[] = [];
  const others: string[] = [];
  for (const entry of splitEntries(await git([...list, ...scope.pathspec]), 'latin1'))
    (entry.startsWith('?') ? others : known).push(entry.slice(2));
  const added = scope.ignoresCase ? await applyCaseRenames(git, scope.root, others) : others;
  // Git looks through a link that has taken a folder's place, and then refuses to stage what it found there.
  const isAdded = new Set(added);
  const isBeyondLink = (path: string): boolean =>
    path.includes('/') && (isLink(dirname(path)) || isBeyondLink(dirname(path)));
  const isLink = (path: string): boolean =>
    isAdded.has(path) &&
    lstatSync(fileAt(scope.root, path), { throwIfNoEntry: false })?.isSymbolicLink() === true;
  return {
    known: known.filter((path) => !isBeyondLink(path)),
    added: await expandNested(added, scope),
  };
}

/** The size of a file that git would store: 0 if the file is gone, and Infinity if it is unreadable. */
export function storedSize(root: string, path: string): number {
  const file = fileAt(root, path);
  let isFile = false;
  try {
    const stats = lstatSync(file);
    isFile = stats.isFile();
    if (isFile) accessSync(file, constants.R_OK);
    return stats.size;
  } catch {
    return isFile ? Number.POSITIVE_INFINITY : 0;
  }
}

/**
 * Replaces each nested repository, which git lists as one entry, with its files, since work in it
 * counts too.
 */
async function expandNested(paths: string[], scope: Scope): Promise<string[]> {
  const files = paths.filter((path) => !path.endsWith('/'));
  for (const folder of paths.filter((path) => path.endsWith('/'))) {
    const absolute = join(scope.root, fromLatin1(folder.slice(0, -1)));
    if (scope.submodules?.includes(absolute)) {
      files.push(folder.slice(0, -1));
      continue;
    }
    const listing = await gitIn(
      absolute,
      scope.env,
    )([...LIST, '--cached']).catch(() => Buffer.alloc(0));
    const inside = splitEntries(listing, 'latin1').map((path) => folder + path);
    for (const file of await expandNested(inside, scope)) files.push(file);
  }
  return files;
}
