import { constants, existsSync, lstatSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { statIfPresent } from '@ci/files';
import { IterateError } from '@ci/schema';

export const PROJECT_CONFIG = '.claude-iterate.json';

const STICKY = 0o1000;

/** The nearest folder upward that has our config or workspaces; failing that, `cwd` itself. */
export function findProjectRoot(cwd: string, home: string): string {
  const folders = [cwd];
  for (let folder = cwd; dirname(folder) !== folder; folder = dirname(folder)) {
    folders.push(dirname(folder));
  }
  // Config names commands to run, and the agent may edit everything under the root. So the search
  // never enters a folder in which other users could have put config. Outside git it stays out of
  // the home folder too.
  const top = folders.findIndex(isRepository);
  const searched = top >= 0 ? folders.slice(0, top + 1) : folders;
  const end = searched.findIndex(
    (folder) =>
      !isOwnedAndUnshared(folder) || (top < 0 && (folder === home || isWritableByAll(folder))),
  );
  return (end < 0 ? searched : searched.slice(0, end)).find(isProject) ?? cwd;
}

/**
 * Refuses another user's config file in a shared folder such as /tmp, where it would apply to
 * whoever works there next.
 */
export function refusePlantedConfig(file: string): void {
  const owner = lstatSync(file, { throwIfNoEntry: false })?.uid;
  const folder = dirname(file);
  if (owner === undefined || owner === process.getuid?.()) return;
  if ((statSync(folder).mode & STICKY) === 0) return;
  throw new IterateError('INVALID_CONFIG', `${file} belongs to another user, in a shared folder`, {
    hint: 'Work in a folder of your own.',
  });
}

/** An empty `.git` folder is no repository. In a linked worktree, `.git` is a file. */
function isRepository(folder: string): boolean {
  const dotGit = join(folder, '.git');
  return existsSync(join(dotGit, 'HEAD')) || statIfPresent(dotGit)?.isFile() === true;
}

/**
 * This is not asked within a repository, since every folder on a Windows drive under WSL looks
 * world-writable.
 */
function isWritableByAll(folder: string): boolean {
  return (statSync(folder).mode & constants.S_IWOTH) !== 0;
}

function isProject(folder: string): boolean {
  return [PROJECT_CONFIG, 'claude-iterate/workspaces'].some((it) => existsSync(join(folder, it)));
}

function isOwnedAndUnshared(folder: string): boolean {
  const { uid, mode } = statSync(folder);
  return uid === process.getuid?.() && (mode & STICKY) === 0;
}
