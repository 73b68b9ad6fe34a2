import { relative, resolve } from 'node:path';
import { errorCode, IterateError, shellJoin, toIterateError } from '@ci/schema';
import pLimit, { type LimitFunction } from 'p-limit';
import { type Git, gitIn, gitVersion, IDENTITY, splitEntries } from './git.js';

/** The git repository that a project is in. */
export interface Repository {
  git: Git;
  env: NodeJS.ProcessEnv;
  /** The `.git` folder that all of its worktrees share. */
  commonDir: string;
  /** The project's folder within it: empty, or ending in a slash. */
  prefix: string;
  /** The commit that the user has checked out. */
  head: string;
  /** Git fails on a worktree that is half made, so whatever makes, removes or lists them takes turns. */
  inTurn: LimitFunction;
}

/** The first version with `merge-tree --write-tree`, which merges without touching a file. */
const LEAST_VERSION = '2.38';

/** By a repository's `.git` folder, since one process may host several runs in it. */
const turns = new Map<string, LimitFunction>();

/** A repository further up that ignores the project, as one for dotfiles does, is not the project's. */
const DESCRIBE = `
  if [ ! -e .git ] && git check-ignore --quiet . 2>/dev/null; then exit; fi
  git rev-parse --git-common-dir --show-prefix
  git rev-parse --quiet --verify HEAD || echo
  git var GIT_AUTHOR_IDENT && git var GIT_COMMITTER_IDENT || echo nobody
`;

/**
 * Opens the repository for work on a branch. Commits carry the user's name, if git knows it.
 * @throws IterateError if there is none, it has no commit, or git is too old.
 */
export async function openRepository(root: string, env: NodeJS.ProcessEnv): Promise<Repository> {
  const [version, answer] = await Promise.all([gitVersion(root, env), describe(root, env)]);
  if (version.localeCompare(LEAST_VERSION, 'en', { numeric: true }) < 0)
    throw noBranch(`git ${LEAST_VERSION} or later, and this is ${version}`, 'Update git');
  const [commonDir, prefix = '', head, ...people] = answer.split('\n');
  if (!commonDir) throw noBranch('a git repository', 'Run "git init" and commit the files');
  if (!head) throw noBranch('a commit to start from', "Commit the project's files");

  const withIdentity = people.includes('nobody') ? { ...env, ...IDENTITY } : env;
  return {
    git: gitIn(root, withIdentity),
    env: withIdentity,
    commonDir: resolve(root, commonDir),
    prefix,
    head,
    inTurn: turnsOf(resolve(root, commonDir)),
  };
}

function turnsOf(commonDir: string): LimitFunction {
  const limit = turns.get(commonDir) ?? pLimit(1);
  turns.set(commonDir, limit);
  return limit;
}

/** Gives nothing where there is no repository. Any other refusal is passed on in git's own words. */
async function describe(root: string, env: NodeJS.ProcessEnv): Promise<string> {
  try {
    return (await gitIn(root, env, { LC_ALL: 'C' })([], { script: DESCRIBE })).toString().trim();
  } catch (cause) {
    if (errorCode(cause) !== 'GIT_FAILED') throw cause;
    const { message } = toIterateError(cause);
    // A missing git is reported by the question for its version.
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

/** Those of some files that git does not ignore. Outside a repository, that is all of them. */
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

function noBranch(need: string, remedy: string): IterateError {
  return new IterateError('NO_REPOSITORY', `Work on a branch needs ${need}`, {
    hint: `${remedy}, or leave out --branch and --parallel to work in place.`,
  });
}
