import { copyFileSync, existsSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { makeFolder, statIfPresent } from '@ci/files';
import { ask, type Git, gitIn, IDENTITY, joinEntries, splitEntries } from './git.js';

export interface StoreOptions {
  /** The project's folder. */
  root: string;
  /** A folder of our own, for the private index and, outside git, the repository. */
  storeDir: string;
  env: NodeJS.ProcessEnv;
}

/** These folders are ignored in a project that has no repository, and so probably no `.gitignore`. */
const DEFAULT_IGNORES = ['node_modules/', '.venv/', '__pycache__/'];

/**
 * Returns a git that works on a private index, in the project's repository or else in one of our
 * own.
 */
export async function openStore({ root, storeDir, env }: StoreOptions): Promise<Git> {
  const index = join(storeDir, 'index');
  const repository = join(storeDir, 'git');
  makeFolder(storeDir, 0o700);
  for (const stale of [index, `${index}.lock`]) rmSync(stale, { force: true });
  const own = { ...IDENTITY, GIT_INDEX_FILE: index };

  // Once the store has its own repository it keeps using it, so that checkpoints survive a later
  // `git init`.
  const userIndex = existsSync(repository) ? undefined : await findUserIndex(root, env);
  if (userIndex) {
    const git = gitIn(root, env, own);
    await seedIndex(userIndex, index, git, root);
    return git;
  }
  await gitIn(root, env)(['init', '--quiet', '--bare', '--template=', repository]);
  makeFolder(join(repository, 'info'));
  writeFileSync(join(repository, 'info/exclude'), DEFAULT_IGNORES.join('\n'));
  return gitIn(root, env, { ...own, GIT_DIR: repository, GIT_WORK_TREE: root });
}

async function findUserIndex(root: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const git = gitIn(root, env);
  const answer = await ask(git, ['rev-parse', '--show-prefix', '--git-path', 'index']);
  if (answer === undefined) return undefined;
  // A parent repository that ignores the project, as a dotfiles repository does, would see no
  // changes in it.
  const isSubfolder = answer.includes('\n');
  if (isSubfolder && (await ask(git, ['check-ignore', '--quiet', '.'])) !== undefined)
    return undefined;
  return resolve(root, answer.split('\n').at(-1) ?? '');
}

/** Copies an index, which saves hashing every file. Returns false if there is no index to copy. */
export function copyIndex(from: string, to: string): boolean {
  const stats = statIfPresent(from);
  if (!stats) return false;
  copyFileSync(from, to);
  // Git rechecks entries that are as new as the index itself. A later mtime would make it trust
  // them.
  utimesSync(to, stats.atime, Math.floor(stats.mtimeMs / 1000));
  return true;
}

/** Copies the user's index, and drops the entries that would hide a change. */
async function seedIndex(userIndex: string, index: string, git: Git, root: string): Promise<void> {
  if (!copyIndex(userIndex, index)) return;

  const entries = splitEntries(await git(['ls-files', '-z', '-v', '--stage', ':/']), 'latin1');
  const hiding = entries.flatMap((entry) => {
    const path = entry.slice(entry.indexOf('\t') + 1);
    const isPlain = entry.startsWith('H ') && !entry.startsWith('H 160000');
    const isSparse = entry.startsWith('S ') && !existsSync(join(root, path));
    return isPlain || isSparse ? [] : [path];
  });
  if (hiding.length === 0) return;
  // Submodules, conflicts and "assume unchanged" files come back as plain files.
  await git(['update-index', '-z', '--force-remove', '--stdin'], { input: joinEntries(hiding) });
}
