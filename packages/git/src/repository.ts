import { relative, resolve } from 'node:path';
import { realPath } from '@ci/files';
import { errorCode, IterateError, shellJoin, toIterateError } from '@ci/schema';

import { ask, type Git, gitIn, gitVersion, IDENTITY, splitEntries } from './git.js';
import { readPrivateConfig } from './private-repository.js';
import { Relocation } from './relocation.js';

/** The git repository that a project is in. */
export interface Repository {
  git: Git;
  env: NodeJS.ProcessEnv;
  /** The `.git` folder that all of its worktrees share. */
  commonDir: string;
  /** The top folder of the user's checkout. */
  top: string;
  /** The project's folder within the repository: empty, or ending in a slash. */
  prefix: string;
  /** The commit that the user has checked out. */
  head: string;
  /** The branch that the user has checked out, if they are on one. */
  branch?: string;
  ignoresCase: boolean;
  /** Reads the config file for the worktrees' private repositories, once. */
  readConfig(this: void): Promise<string>;
  /** Keeps the variables of a worktree's programs from leading back to `top`. */
  relocation: Relocation;
}

/** The first version with `merge-tree --write-tree`, which merges without touching a file. */
export const OLDEST_VERSION = '2.38';

export function isTooOldForBranches(version: string): boolean {
  return version.localeCompare(OLDEST_VERSION, 'en', { numeric: true }) < 0;
}

/**
 * Prints the facts about the project's repository. It prints nothing for a parent repository that
 * ignores the project, as a dotfiles repository does.
 */
const DESCRIBE = `
  if [ ! -e .git ] && git check-ignore --quiet . 2>/dev/null; then exit; fi
  git rev-parse --git-common-dir --show-prefix
  git rev-parse --quiet --verify HEAD || echo
  git symbolic-ref --quiet HEAD || echo
  git config --bool core.ignorecase || echo false
  git var GIT_AUTHOR_IDENT && git var GIT_COMMITTER_IDENT || echo nobody
`;

/**
 * Opens the repository for work on a branch, or for another `task`. Commits carry the user's name, if git knows it.
 * @throws IterateError if there is no repository, it has no commit, or git is too old.
 */
export async function openRepository(
  root: string,
  env: NodeJS.ProcessEnv,
  task?: string,
): Promise<Repository> {
  const [version, answer] = await Promise.all([gitVersion(root, env), describe(root, env)]);
  if (isTooOldForBranches(version))
    throw noRepositoryError(
      task,
      `git ${OLDEST_VERSION} or later, and this is ${version}`,
      'Update git',
    );
  const [commonDir, prefix = '', head, ref, ignoresCase, ...people] = answer.split('\n');
  if (!commonDir)
    throw noRepositoryError(task, 'a git repository', 'Run "git init" and commit the files');
  if (!head) throw noRepositoryError(task, 'a commit to start from', "Commit the project's files");

  const withIdentity = people.includes('nobody') ? { ...env, ...IDENTITY } : env;
  const git = gitIn(root, withIdentity);
  const top = resolve(realPath(root), prefix.replace(/[^/]+/g, '..'));
  let config: Promise<string> | undefined;
  return {
    git,
    top,
    branch: ref?.replace('refs/heads/', '') || undefined,
    ignoresCase: ignoresCase === 'true',
    readConfig() {
      config ??= readPrivateConfig(git);
      return config;
    },
    relocation: new Relocation({ top, root, env }),
    env: withIdentity,
    commonDir: resolve(root, commonDir),
    prefix,
    head,
  };
}

/**
 * Runs `DESCRIBE`. Returns an empty string if there is no repository, and throws for git's other
 * refusals.
 */
async function describe(root: string, env: NodeJS.ProcessEnv): Promise<string> {
  try {
    return (await gitIn(root, env, { LC_ALL: 'C' })([], { script: DESCRIBE })).toString().trim();
  } catch (cause) {
    if (errorCode(cause) !== 'GIT_FAILED') throw cause;
    const { message } = toIterateError(cause);
    // If git is missing, the version check reports that.
    if (/not a git repository \(|not found/.test(message)) return '';
    const top = /(?:dubious ownership in repository at|unsafe repository \() ?'(.+)'/.exec(
      message,
    )?.[1];
    if (!top) throw cause;
    const remedy = shellJoin(['git', 'config', '--global', '--add', 'safe.directory', top]);
    throw new IterateError(
      'NO_REPOSITORY',
      `Git refuses the repository ${top}, because another user owns it`,
      {
        hint: `If you trust it, run: ${remedy}`,
        cause,
      },
    );
  }
}

/** The files that differ from the checked-out commit, relative to the project. It does not refresh the user's index. */
export async function listUncommitted({ git, prefix }: Repository): Promise<string[]> {
  const status = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all'];
  const entries = splitEntries(await git(['--no-optional-locks', ...status]));
  return entries.map((entry) => relative(`/${prefix}`, `/${entry.slice('XY '.length)}`));
}

/** Whether git ignores the file or folder at that absolute path. */
export async function isIgnored({ git }: Repository, path: string): Promise<boolean> {
  return (await ask(git, ['check-ignore', '--quiet', path])) !== undefined;
}

/** Filters out the files that git ignores. Outside a repository, every file is kept. */
export async function withoutIgnored(
  root: string,
  files: string[],
  env: NodeJS.ProcessEnv,
): Promise<string[]> {
  const git = gitIn(root, env);
  if ((await describe(root, env)) === '') return files;
  const listed = await git(['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  const seen = new Set(splitEntries(listed));
  return files.filter((file) => seen.has(file));
}

function noRepositoryError(task: string | undefined, need: string, remedy: string): IterateError {
  return new IterateError('NO_REPOSITORY', `${task ?? 'Work on a branch'} needs ${need}`, {
    hint: task ? `${remedy}.` : `${remedy}, or leave out --branch and --parallel to work in place.`,
  });
}

/** What git ignores in a checkout, by absolute path. A folder stands for all that is in it. */
export async function listIgnoredIn({ top, git }: { top: string; git: Git }): Promise<string[]> {
  const status = ['status', '--porcelain', '-z', '--no-renames', '-uall', '--ignored=matching'];
  return splitEntries(await git(['--no-optional-locks', ...status]))
    .filter((entry) => entry.startsWith('!!'))
    .map((entry) => resolve(top, entry.slice('XY '.length)));
}

/** The commit of a local branch, or else of that branch on `remote` as of the last fetch. */
export async function findBranchTip(
  { git, branch, head }: Repository,
  name: string,
  remote?: string,
): Promise<string | undefined> {
  const read = (ref: string): Promise<string | undefined> =>
    ask(git, ['rev-parse', '--verify', '--quiet', `${ref}^{commit}`]);
  if (name === branch) return head;
  return (
    (await read(`refs/heads/${name}`)) ??
    (remote === undefined ? undefined : read(`refs/remotes/${remote}/${name}`))
  );
}
