import { accessSync, constants, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { fileAt, fromLatin1, type Git, gitIn, splitEntries } from './git.js';

/** The paths at which an index is out of date, as Latin-1. */
export interface Stale {
  /** The index has these, and they have changed or are gone. */
  known: string[];
  added: string[];
}

interface Scope {
  root: string;
  env: NodeJS.ProcessEnv;
  pathspec: string[];
  /** Absolute. Any other repository within the project counts as a plain folder. */
  submodules?: string[];
}

const LIST = ['ls-files', '-z', '--others', '--exclude-standard'];

export async function findStale(git: Git, scope: Scope): Promise<Stale> {
  const listing = await git([...LIST, '--modified', '-t', '--', ...scope.pathspec]);
  const known: string[] = [];
  const added: string[] = [];
  for (const entry of splitEntries(listing, 'latin1'))
    (entry.startsWith('?') ? added : known).push(entry.slice(2));
  return { known, added: await openNested(added, scope) };
}

/** The size of a file that git could store: 0 for one that is gone, and Infinity for one that may not be read. */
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

/** Git lists a repository within the project as one entry. Work in it counts, so list its files. */
async function openNested(paths: string[], scope: Scope): Promise<string[]> {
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
    for (const file of await openNested(inside, scope)) files.push(file);
  }
  return files;
}
