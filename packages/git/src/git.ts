import { resolve } from 'node:path';
import { type Changes, errorCode, IterateError, shellJoin } from '@ci/schema';
import { shellsWith } from './shell-pool.js';

export interface GitOptions {
  input?: Buffer;
  /** Output past this is dropped. */
  mostBytes?: number;
  /** Receives the output as it comes. With `mostBytes: 0`, none of it is held in memory. */
  onOutput?: (chunk: Buffer) => void;
  /** A shell script to run instead of git, which gets the arguments. It stops at the first failure. */
  script?: string;
  /** Kills git, for work that is of no use once the run stops. */
  signal?: AbortSignal;
}

/** Runs git in a fixed folder, and returns its output. It throws unless git exits with 0. */
export type Git = (args: string[], options?: GitOptions) => Promise<Buffer>;

const GIT_HINT = 'Install git. It records what each iteration changed, in any folder.';

/** The author of checkpoints, and of commits where git does not know the user. */
export const IDENTITY = {
  GIT_AUTHOR_NAME: 'claude-iterate',
  GIT_AUTHOR_EMAIL: 'claude-iterate@localhost',
  GIT_COMMITTER_NAME: 'claude-iterate',
  GIT_COMMITTER_EMAIL: 'claude-iterate@localhost',
};

/** A fetch that changes only the refs that it is given. */
export const FETCH = [
  'fetch',
  '--quiet',
  '--no-tags',
  '--no-write-fetch-head',
  '--no-recurse-submodules',
  '--no-auto-gc',
];

/** A line of a script that removes the lock of the ref $1. In a repository whose refs are not files there is none. */
export const CLEAR_LOCK = 'rm -f "$(git rev-parse --git-path "$1.lock")" 2>/dev/null || true';

// These turn off the user's hooks, file monitor and index tuning, which are meant for the user's
// own index.
const SETTINGS = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'core.splitIndex=false',
  'core.untrackedCache=false',
  'core.ignoreStat=false',
  'core.safecrlf=false',
  'core.quotePath=false',
  'index.sparse=false',
  // The user's own git may hold the refs for a moment, as may our other processes.
  ...['reftable.lockTimeout', 'core.filesRefLockTimeout', 'core.packedRefsTimeout'].map(
    (it) => `${it}=5000`,
  ),
].flatMap((setting) => ['-c', setting]);
const GIT = `git ${SETTINGS.join(' ')} "$@"`;

// A shell exits with these when it cannot run a program, and when it cannot find one.
const CANNOT_RUN = 126;
const NOT_FOUND = 127;

/**
 * These variables are set when a git hook starts us. They describe that hook's repository, so they
 * are dropped.
 */
const INHERITED = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|NAMESPACE|\w+_PATHSPECS)$/;

export function gitIn(cwd: string, env: NodeJS.ProcessEnv, own: Record<string, string> = {}): Git {
  const kept = Object.entries(env).filter(([name]) => !INHERITED.test(name));
  const runInShell = shellsWith(Object.fromEntries(kept));
  const preamble = [
    // With this variable, `cd` prints the folder into a script's output.
    'unset CDPATH',
    ...Object.entries(own).map(([name, value]) => shellJoin(['export', `${name}=${value}`])),
    `${shellJoin(['cd', '-P', resolve(cwd)])} || exit ${CANNOT_RUN}`,
  ];

  const run: Git = async (
    args,
    { input, script, signal, onOutput, mostBytes = Number.POSITIVE_INFINITY } = {},
  ) => {
    const body = script ? `set -e; git() { command ${GIT}; }\n${script}` : `exec ${GIT}`;
    const output: Buffer[] = [];
    let size = 0;
    const { code, stderr } = await runInShell({
      script: [...preamble, shellJoin(['set', '--', ...args]), body].join('\n'),
      input,
      signal,
      onOutput(chunk) {
        if (size < mostBytes) output.push(chunk);
        size += chunk.length;
        onOutput?.(chunk);
      },
    });
    if (code === 0) return Buffer.concat(output, Math.min(size, mostBytes));
    if (code === NOT_FOUND && !script)
      throw new IterateError('GIT_NOT_FOUND', 'git is not on PATH', { hint: GIT_HINT });
    const name = script ? 'git' : `git ${args.find((it) => /^[a-z][a-z-]*$/.test(it))}`;
    // `ask` takes GIT_FAILED for an answer, which a git that never ran has not given.
    throw new IterateError(
      code === CANNOT_RUN ? 'GIT_NOT_FOUND' : 'GIT_FAILED',
      `${name} failed: ${stderr.trim().slice(-2000)}`,
      { hint: `Check that "git status" works in ${cwd}, and that the disk has room.` },
    );
  };
  // The user's `git gc` removes an empty folder of objects, even if git is about to write into it.
  return (args, options) =>
    run(args, options).catch((error: unknown) => {
      if (!/unable to create temporary file/.test(String(error))) throw error;
      return run(args, options);
    });
}

/** Runs a git query, and returns its trimmed output, or undefined if git fails. */
export async function ask(
  git: Git,
  args: string[],
  options?: GitOptions,
): Promise<string | undefined> {
  try {
    return (await git(args, options)).toString().trim();
  } catch (error) {
    if (errorCode(error) === 'GIT_FAILED') return undefined;
    throw error;
  }
}

/** The entries of `-z` output. As Latin-1 they keep every byte of a name that is not UTF-8. */
export function splitEntries(output: Buffer, encoding: 'utf8' | 'latin1' = 'utf8'): string[] {
  return output.toString(encoding).split('\0').slice(0, -1);
}

export function toLatin1(path: string): string {
  return Buffer.from(path).toString('latin1');
}

export function fromLatin1(path: string): string {
  return Buffer.from(path, 'latin1').toString();
}

/** The file at a Latin-1 path within a folder. */
export function fileAt(folder: string, path: string): Buffer {
  return Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(path, 'latin1')]);
}

/** One entry of `--numstat -z`. A binary file has no lines. */
export function parseNumstat(entry: string): Changes['files'][number] {
  const [added, removed, ...path] = entry.split('\t');
  return { path: path.join('\t'), added: Number(added) || 0, removed: Number(removed) || 0 };
}

/** Input for `-z --stdin`, from Latin-1 entries. */
export function joinEntries(entries: string[]): Buffer {
  return Buffer.from(entries.map((entry) => `${entry}\0`).join(''), 'latin1');
}

/**
 * The version of the git on PATH.
 * @throws IterateError if git is not on PATH.
 */
export async function gitVersion(cwd: string, env: NodeJS.ProcessEnv): Promise<string> {
  return (await gitIn(cwd, env)(['version'])).toString().replace('git version', '').trim();
}
