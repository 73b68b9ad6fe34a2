import { isAbsolute, relative } from 'node:path';
import type { Changes } from '@ci/schema';
import type { Versions } from './changed-files.js';
import {
  ask,
  CLEAR_LOCK,
  type Git,
  type GitOptions,
  gitIn,
  joinEntries,
  parseNumstat,
  splitEntries,
  toLatin1,
} from './git.js';
import { newlyIgnored } from './newly-ignored.js';
import type { StoreOptions } from './open-store.js';
import { toProjectPath } from './project-path.js';
import { parseRawDiff, type RawChange } from './raw-diff.js';

/** Whose files to snapshot, and where to keep them. */
export interface CheckpointOptions extends StoreOptions {
  /** Names the ref that keeps the checkpoints reachable: `refs/claude-iterate/<id>`. */
  id: string;
  /** The absolute paths of files and folders to leave out of the checkpoints. */
  exclude: string[];
  /** The label of the first checkpoint. */
  label?: string;
}

/** Two checkpoints, and optionally the only paths of interest. */
export interface Span {
  from: string;
  to: string;
  paths?: string[] | null;
}

interface Scope extends Pick<CheckpointOptions, 'root' | 'id' | 'exclude'> {
  /** The project's folder within the repository, if changes outside that folder count too. */
  prefix?: string;
}

/**
 * Stages the paths on stdin. Unless the tree is still $1, commits it with the parent $2 and the
 * message $4 to the ref $3. If the diff flag $5 is given, also prints what changed.
 */
const COMMIT = `
  git -c core.ignorecase=false update-index -z --add --remove --replace --stdin
  tree=$(git write-tree)
  if [ "$tree" = "$1" ]; then exit; fi
  commit=$(git commit-tree --no-gpg-sign -m "$4" \${2:+-p "$2"} "$tree")
  git update-ref "$3" "$commit"
  printf '%s\\0' "$tree" "$commit"
  [ -z "$5" ] || git diff-tree -r "$5" --numstat -z "$2" "$commit"
`;

/**
 * Prints the commit and tree of the ref $1, if it exists. Git leaves a ref's lock behind if it is killed, and
 * nobody else writes to ours.
 */
const DESCRIBE = `
  ${CLEAR_LOCK}
  git for-each-ref --format='%(objectname) %(tree)' "$1"
`;

/**
 * Commits the tree $2 with the message $4 to the ref $1, and prints the commit. Its parents are $3, which the ref
 * then keeps from `git gc`, and the checkpoint $5, if they are given.
 */
const ADOPT = `
  commit=$(git commit-tree --no-gpg-sign -m "$4" \${5:+-p "$5"} \${3:+-p "$3"} "$2")
  git update-ref "$1" "$commit"
  echo "$commit"
`;

/** Like `ADOPT`, for a ref that has not been read. */
const BEGIN = `
  ${CLEAR_LOCK}
  set -- "$@" "$(git rev-parse --quiet --verify "$1" || true)"
  ${ADOPT}
`;

/** A chain of snapshots under a hidden ref, and what can be read from it. Paths are relative to the project. */
export class Checkpoints {
  /** A git pathspec that leaves out the excluded files and folders. */
  readonly pathspec: string[];
  readonly #git: Git;
  readonly #scope: Scope;
  readonly #ref: string;
  readonly #relative: string;
  /** The checkpoints that have been found in the store. */
  readonly #present = new Set<string>();
  #openedAt = Date.now();
  #latest = '';
  #tree = '';
  #opening = '';
  #lastStep: { from: string; to: string; numstat: string[] } | undefined;

  private constructor(git: Git, scope: Scope) {
    this.#git = git;
    this.#scope = scope;
    this.#ref = refOf(scope.id);
    this.#relative = scope.prefix === undefined ? '--relative' : '--no-relative';
    this.pathspec = scope.exclude
      .map((folder) => relative(scope.root, folder))
      .filter((path) => path !== '' && !path.startsWith('..') && !isAbsolute(path))
      .map((path) => `:(exclude,literal)${path}`);
  }

  /** `git` works on a private index, in the project's folder. */
  static async open(git: Git, scope: Scope): Promise<Checkpoints> {
    const checkpoints = new Checkpoints(git, scope);
    const answer = await git([checkpoints.#ref], { script: DESCRIBE });
    [checkpoints.#latest = '', checkpoints.#tree = ''] = answer.toString().trim().split(' ');
    return checkpoints;
  }

  /** Like {@link open}, but adds a first checkpoint of that commit and its tree. */
  static async beginAt(
    git: Git,
    scope: Scope,
    { commit, tree }: { commit: string; tree: string },
  ): Promise<Checkpoints> {
    const checkpoints = new Checkpoints(git, scope);
    const answer = await git([checkpoints.#ref, tree, commit, 'Start'], { script: BEGIN });
    [checkpoints.#latest, checkpoints.#tree] = [answer.toString().trim(), tree];
    return checkpoints;
  }

  /** Calls `take`, and records the checkpoint that it returns as the opening checkpoint. */
  async markOpening(take: () => Promise<string>): Promise<void> {
    this.#openedAt = Date.now();
    this.#opening = await take();
  }

  /** The checkpoint of the files as this start of the run first found them. */
  get opening(): string {
    return this.#opening;
  }

  get latest(): string {
    return this.#latest;
  }

  /** The tree of the latest checkpoint. */
  get tree(): string {
    return this.#tree;
  }

  /** Brings the index up to date at these Latin-1 paths, and adds a checkpoint if its tree is a new one. */
  async commit(label: string, stale: string[]): Promise<void> {
    const args = [this.#tree, this.#latest, this.#ref, label, this.#opening && this.#relative];
    const [tree, commit, ...numstat] = splitEntries(
      await this.#git(args, { script: COMMIT, input: joinEntries(stale) }),
    );
    if (!tree || !commit) return;
    this.#lastStep = { from: this.#latest, to: commit, numstat };
    this.#tree = tree;
    this.#latest = commit;
  }

  /** Adds a checkpoint of a tree that was made elsewhere. `base` is the commit that it is now based on, if that is new. */
  async adopt(label: string, tree: string, base = ''): Promise<void> {
    if (tree === this.#tree && !base) return;
    const args = [this.#ref, tree, base, label, this.#latest];
    this.#latest = (await this.#git(args, { script: ADOPT })).toString().trim();
    this.#tree = tree;
  }

  /** Converts a Latin-1 path from a diff to a path relative to the project. */
  inProject(path: string): string {
    return toProjectPath(toLatin1(this.#scope.prefix ?? ''), path);
  }

  /** Returns `checkpoint` if the store still has it, and otherwise the opening checkpoint. */
  async orOpening(checkpoint: string | undefined): Promise<string> {
    if (!checkpoint) return this.#opening;
    if (this.#present.has(checkpoint)) return checkpoint;
    const found = await ask(this.#git, ['rev-parse', '--verify', `${checkpoint}^{commit}`]);
    if (found) this.#present.add(found);
    return found || this.#opening;
  }

  /** The files that differ, with their added and removed lines. */
  async changes(span: Span): Promise<Changes['files']> {
    const step = this.#lastStep;
    const isLastStep =
      step?.from === span.from && step.to === span.to && step.to !== this.#opening && !span.paths;
    return (isLastStep ? step.numstat : splitEntries(await this.#diff(span, ['--numstat', '-z'])))
      .map(parseNumstat)
      .map((file) => ({ ...file, path: toProjectPath(this.#scope.prefix ?? '', file.path) }));
  }

  /** The Latin-1 paths that changed in the checkpoints whose label begins with `label`. Only format 1 needs this. */
  async changedIn(label: string, { onlyAdded = false } = {}): Promise<string[]> {
    const log = [
      'log',
      '-z',
      '--format=',
      '--name-only',
      '--no-renames',
      '--relative',
      '--no-show-signature',
    ];
    const filter = [
      '--basic-regexp',
      `--grep=^${label}`,
      ...(onlyAdded ? ['--diff-filter=A'] : []),
    ];
    return splitEntries(await this.#git([...log, ...filter, this.#latest, '--']), 'latin1');
  }

  /** The first `mostBytes` of the patch between two checkpoints. */
  async patch(span: Span, mostBytes: number): Promise<{ text: string; cut: boolean }> {
    const patch = await this.#diff(span, ['--patch'], { mostBytes: mostBytes + 1 });
    return { text: patch.toString('utf8', 0, mostBytes), cut: patch.length > mostBytes };
  }

  versionsOf({ from, to }: Span): Versions {
    return { git: this.#git, from, to, prefix: this.#scope.prefix };
  }

  /** Streams the whole patch to `onOutput`, without holding it in memory. */
  async streamPatch(span: Span, onOutput: (chunk: Buffer) => void): Promise<void> {
    await this.#diff(span, ['--patch'], { mostBytes: 0, onOutput });
  }

  /** A file's content at a checkpoint, or undefined if the checkpoint does not hold it. */
  async read(checkpoint: string, path: string): Promise<Buffer | undefined> {
    return this.#git(['cat-file', '--filters', `${checkpoint}:./${path}`]).catch(() => undefined);
  }

  /** The version of each file at a checkpoint. A version stands for a mode and a content. */
  async versionsAt(checkpoint: string): Promise<Map<string, string>> {
    const entries = splitEntries(await this.#git(['ls-tree', '-r', '-z', checkpoint]));
    return new Map(
      entries.map((entry) => {
        const tab = entry.indexOf('\t');
        return [entry.slice(tab + 1), entry.slice(0, tab).replace(' blob', '')];
      }),
    );
  }

  /** The files that differ, each with its version on both sides. */
  async versionsBetween(from: string, to: string): Promise<RawChange[]> {
    return parseRawDiff(await this.#diff({ from, to }, ['--raw', '-z']), 'utf8');
  }

  /** The project's files that git does not ignore, and those of the latest checkpoint. */
  async listFiles(): Promise<string[]> {
    const list = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
    return splitEntries(await this.#git([...list, '--', ...this.pathspec]));
  }

  /** The files under a folder that git ignores only by a rule that was not there at the opening. */
  async newlyIgnored(folder: string): Promise<string[]> {
    return newlyIgnored(this.#git, folder, {
      root: this.#scope.root,
      time: this.#openedAt,
      read: (path) => this.read(this.#opening, path),
    });
  }

  async #diff({ from, to, paths }: Span, format: string[], options?: GitOptions): Promise<Buffer> {
    if (from === to || paths?.length === 0) return Buffer.alloc(0);
    const all = this.#scope.prefix ? [':/'] : this.pathspec;
    const only = paths?.map((path) => `:(literal)${path}`) ?? all;
    return this.#git(
      ['diff-tree', '-r', this.#relative, ...format, from, to, '--', ...only],
      options,
    );
  }
}

/**
 * Deletes the refs of the checkpoints with that id, and with ids that add `-…` to it. Git removes
 * the checkpoints when it next collects garbage.
 */
export async function deleteCheckpoints({
  root,
  id,
  env,
}: Pick<CheckpointOptions, 'root' | 'id' | 'env'>): Promise<void> {
  // Outside a repository, or without git, there is no ref.
  const script = `git for-each-ref --format='delete %(refname)' "$1" "$1-*" | git update-ref --stdin`;
  await gitIn(root, env)([refOf(id)], { script }).catch(() => undefined);
}

function refOf(id: string): string {
  return `refs/claude-iterate/${id}`;
}
