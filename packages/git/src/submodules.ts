import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { filesUnder } from '@ci/files';
import { ask, type Git, gitIn, splitEntries } from './git.js';

/** A checkout, by its top folder, and a git that works on it. */
interface Checkout {
  top: string;
  git: Git;
  env: NodeJS.ProcessEnv;
}

/** The absolute paths of the submodules that a checkout declares. */
export async function listSubmodules({ top, git }: Checkout): Promise<string[]> {
  const file = join(top, '.gitmodules');
  if (!existsSync(file)) return [];
  const listing = await ask(git, ['config', '-z', '--file', file, '--get-regexp', '\\.path$']);
  return splitEntries(Buffer.from(listing ?? ''))
    .map((entry) => join(top, entry.slice(entry.indexOf('\n') + 1)))
    .filter((path) => path.startsWith(`${top}/`));
}

/**
 * Lists the changes in submodules that a commit of the outer repository cannot hold, by absolute
 * path. These are edited files, and any submodule that is at a commit which nobody else could
 * fetch.
 */
export async function listSubmoduleChanges(checkout: Checkout, base: string): Promise<string[]> {
  const changes: string[][] = [];
  for (const folder of await listSubmodules(checkout)) {
    if (!existsSync(join(folder, '.git'))) {
      changes.push(filesUnder(folder));
      continue;
    }
    const git = gitIn(folder, checkout.env);
    const status = await git(['status', '--porcelain', '-z', '--no-renames', '-uall']);
    changes.push(splitEntries(status).map((entry) => join(folder, entry.slice('XY '.length))));
    const path = relative(checkout.top, folder);
    const recorded = await ask(checkout.git, ['rev-parse', '--verify', `${base}:${path}`]);
    const published = ['--remotes', ...(recorded ? [recorded] : [])];
    if (await ask(git, ['rev-list', '-1', '--ignore-missing', 'HEAD', '--not', ...published]))
      changes.push([folder]);
  }
  return changes.flat();
}
