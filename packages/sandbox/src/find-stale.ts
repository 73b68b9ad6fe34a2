import { accessSync, constants, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { type Git, gitIn, splitEntries } from './git.js';

/** A new file past this is left out, so that a dump or a data set does not bloat the repository. */
const LARGEST_NEW_FILE_BYTES = 50 * 1024 * 1024;

const LIST = ['ls-files', '-z', '--others', '--exclude-standard'];

/** The paths at which the private index is out of date, as Latin-1. */
export async function findStale(
  git: Git,
  { root, env, pathspec }: { root: string; env: NodeJS.ProcessEnv; pathspec: string[] },
): Promise<string[]> {
  const entries = splitEntries(
    await git([...LIST, '--modified', '-t', '--', ...pathspec]),
    'latin1',
  );
  const known: string[] = [];
  const added: string[] = [];
  for (const entry of entries) (entry.startsWith('?') ? added : known).push(entry.slice(2));

  return [
    ...known.filter((path) => isStorable(root, path, Number.POSITIVE_INFINITY)),
    ...(await openNested(added, root, env)).filter((path) =>
      isStorable(root, path, LARGEST_NEW_FILE_BYTES),
    ),
  ];
}

/** Git lists a repository within the project as one entry. Work in it counts, so list its files. */
async function openNested(
  paths: string[],
  root: string,
  env: NodeJS.ProcessEnv,
): Promise<string[]> {
  const files = paths.filter((path) => !path.endsWith('/'));
  for (const folder of paths.filter((path) => path.endsWith('/'))) {
    const git = gitIn(join(root, Buffer.from(folder, 'latin1').toString()), env);
    const listing = await git([...LIST, '--cached']).catch(() => Buffer.alloc(0));
    const inside = splitEntries(listing, 'latin1').map((path) => folder + path);
    for (const file of await openNested(inside, root, env)) files.push(file);
  }
  return files;
}

function isStorable(root: string, path: string, mostBytes: number): boolean {
  const file = Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')]);
  let isFile = false;
  try {
    const stats = lstatSync(file);
    isFile = stats.isFile();
    if (isFile) accessSync(file, constants.R_OK);
    return stats.size <= mostBytes;
  } catch {
    // A file that is gone is a change to record. One that we may not read would fail the rest.
    return !isFile;
  }
}
