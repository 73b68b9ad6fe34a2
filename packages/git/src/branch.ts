import { dirname } from 'node:path';
import { isWithin } from '@ci/files';
import { type Changes, IterateError, shellJoin, toIterateError } from '@ci/schema';
import { ask, CLEAR_LOCK, type Git, gitIn, parseNumstat, splitEntries } from './git.js';
import { type Merge, parseMerge } from './merge.js';
import { toProjectPath } from './project-path.js';
import type { Repository } from './repository.js';
import { MERGE as REPLAY } from './worktree-scripts.js';

/**
 * Prints git's refusal to force the branch $1 to no commit at all. It names a checkout if one holds the branch,
 * also in a rebase or a bisection, which no query shows.
 */
const PROBE = `export LC_ALL=C; git branch --force "$1" 'no such commit' 2>&1 || true`;

/** Moves the branch $1 from $3 to $2. If it is held or has moved, prints "refused". */
const MOVE = `
  case "$(${PROBE})" in *" at '"*) echo refused; exit ;; esac
  [ "$(git rev-parse --quiet --verify "refs/heads/$1")" = "$3" ] || { echo refused; exit; }
  git update-ref -m claude-iterate "refs/heads/$1" "$2" "$3"
`;

const MERGE = `
  printf '%s\\0' "$1" "$2"
  git merge-tree --write-tree --name-only -z "$1" "$2" || [ $? = 1 ]
`;

/** A branch that is moved without ever being checked out. */
export class Branch {
  readonly name: string;
  readonly #repository: Repository;
  readonly #ref: string;
  readonly #signs: boolean;
  /** A merge names its conflicts from the folder that git runs in. */
  readonly #gitAtTop: Git;
  readonly #trees = new Map<string, Promise<string>>();

  constructor(repository: Repository, name: string, { sign = false } = {}) {
    this.name = name;
    this.#signs = sign;
    this.#repository = repository;
    this.#gitAtTop = gitIn(repository.top, repository.env);
    this.#ref = `refs/heads/${name}`;
  }

  /**
   * Returns the branch's latest commit, or undefined if the branch does not exist.
   * @throws IterateError if the branch is checked out, since moving it would then alter that
   * checkout, or if another branch's name keeps git from creating it.
   */
  async readTip(): Promise<string | undefined> {
    const { git } = this.#repository;
    const [related, refusal] = await Promise.all([
      git(['for-each-ref', '--format=%(refname) %(objectname)', dirname(this.#ref)]),
      git([this.name], { script: PROBE }),
    ]);
    const checkout = / at '(.*)'/.exec(refusal.toString())?.[1];
    if (checkout) throw this.#heldError(checkout);
    for (const line of related.toString().split('\n').filter(Boolean)) {
      const [ref = '', tip] = line.split(' ');
      if (ref === this.#ref) return tip;
      if (isWithin(ref, this.#ref) || isWithin(this.#ref, ref)) throw this.#nameConflictError(ref);
    }
    return undefined;
  }

  /**
   * Creates the branch if `from` is undefined. Otherwise moves it, but only if it is still at
   * `from`.
   */
  async move(to: string, from: string | undefined): Promise<void> {
    const { git } = this.#repository;
    const answer = (await git([this.name, to, from ?? ''], { script: MOVE })).toString();
    if (answer === '') return;
    const tip = await this.readTip();
    throw new IterateError(
      'BRANCH_MOVED',
      `The branch ${this.name} was ${tip ? 'moved' : 'deleted'} during the run, and not by it`,
      { hint: `The work is kept. Look at the branch, then run it again.` },
    );
  }

  /** Deletes the branch, but only if it is still at `tip`. */
  async remove(tip: string): Promise<void> {
    await this.#repository.git(['update-ref', '-d', this.#ref, tip]);
  }

  /** Gives the branch that name, with a number after it if it is taken. Returns the new name. */
  async rename(wanted: string): Promise<string> {
    const { git } = this.#repository;
    const taken = (
      await git(['for-each-ref', '--format=%(refname:lstrip=2)', `refs/heads/${wanted}*`])
    )
      .toString()
      .split('\n');
    let name = wanted;
    for (let number = 2; taken.includes(name); number++) name = `${wanted}-${number}`;
    await git(['branch', '--move', this.name, name]);
    return name;
  }

  /** Git leaves its lock behind if it is killed. Call this only when nobody else moves the branch. */
  async clearStaleLock(): Promise<void> {
    await this.#repository.git([this.#ref], { script: CLEAR_LOCK });
  }

  /** Whether a run, and nobody else, last moved the branch. */
  async isLeftByRun(): Promise<boolean> {
    const log = [
      'log',
      '--walk-reflogs',
      '-1',
      '--no-show-signature',
      '--format=%gs',
      this.#ref,
      '--',
    ];
    return (await ask(this.#repository.git, log)) === 'claude-iterate';
  }

  /** Returns the branch's latest commit on that remote, as of the last fetch. */
  readPushed(remote: string): Promise<string | undefined> {
    return ask(this.#repository.git, [
      'rev-parse',
      '--verify',
      '--quiet',
      `refs/remotes/${remote}/${this.name}`,
    ]);
  }

  /** Makes a commit, and does not yet put it on the branch. No hook runs. */
  async commit(
    tree: string,
    parents: string[],
    message: string,
    signs = this.#signs,
  ): Promise<string> {
    const signing = signs ? '--gpg-sign' : '--no-gpg-sign';
    const args = ['commit-tree', signing, ...parents.flatMap((it) => ['-p', it]), tree];
    const commit = (await this.#repository.git(args, { input: Buffer.from(message) }))
      .toString()
      .trim();
    this.#trees.set(commit, Promise.resolve(tree));
    return commit;
  }

  /** @throws IterateError if commits are to be signed, and git cannot sign one. */
  async refuseIfUnableToSign(): Promise<void> {
    if (!this.#signs) return;
    await this.commit(`${this.#repository.head}^{tree}`, [], 'A trial').catch((cause: unknown) => {
      throw new IterateError(
        'CANNOT_SIGN',
        `commit.sign is set, but ${toIterateError(cause).message}`,
        {
          hint: 'Set user.signingKey so that "git commit -S" works with no prompt, or unset commit.sign.',
          cause,
        },
      );
    });
  }

  /** Merges a commit from elsewhere with a commit of the branch, without touching any file. */
  async merge(incoming: string, tip: string): Promise<Merge> {
    return parseMerge(
      await this.#gitAtTop([incoming, tip], { script: MERGE }),
      this.#repository.prefix,
    );
  }

  /** Makes the change from the commit `base` to `tree` on another commit or tree, whatever history lies between. */
  async replay(base: string, tree: string, onto: string): Promise<Merge> {
    return parseMerge(
      await this.#gitAtTop([base, tree, onto], { script: REPLAY }),
      this.#repository.prefix,
    );
  }

  findMergeBase(one: string, other: string): Promise<string | undefined> {
    return ask(this.#repository.git, ['merge-base', one, other]);
  }

  /** The commits that `to` has and `from` lacks, oldest first. */
  async listCommits(
    from: string,
    to: string,
  ): Promise<{ commit: string; parent: string; isMerge: boolean; trailers: string[] }[]> {
    const format = '--format=%H %P%n%(trailers:only,unfold)';
    const log = [
      'log',
      '-z',
      '--reverse',
      '--topo-order',
      '--no-show-signature',
      format,
      `${from}..${to}`,
      '--',
    ];
    return splitEntries(await this.#repository.git(log)).map((entry) => {
      const [ids = '', ...trailers] = entry.split('\n');
      const [commit = '', parent = '', other] = ids.split(' ');
      return { commit, parent, isMerge: other !== undefined, trailers };
    });
  }

  /** Whether `commit` is `tip` or one of its ancestors. It is false if either no longer exists. */
  async isBehind(commit: string, tip: string): Promise<boolean> {
    if (commit === tip) return true;
    const args = ['merge-base', '--is-ancestor', commit, tip];
    return (await ask(this.#repository.git, args)) !== undefined;
  }

  /** `commit` is an id, and not the name of a ref. */
  treeOf(commit: string): Promise<string> {
    const read = async (): Promise<string> =>
      (await this.#repository.git(['rev-parse', `${commit}^{tree}`])).toString().trim();
    const tree = this.#trees.get(commit) ?? read();
    this.#trees.set(commit, tree);
    return tree;
  }

  async hasCommit(commit: string): Promise<boolean> {
    return (await ask(this.#repository.git, ['cat-file', '-e', commit])) !== undefined;
  }

  /** The files that differ between two commits, relative to the project. Some may lie outside it. */
  async changes(from: string, to: string): Promise<Changes['files']> {
    const { git, prefix } = this.#repository;
    const files = splitEntries(await git(['diff-tree', '-r', '--numstat', '-z', from, to])).map(
      parseNumstat,
    );
    return files.map((file) => ({ ...file, path: toProjectPath(prefix, file.path) }));
  }

  #nameConflictError(ref: string): IterateError {
    const other = ref.slice('refs/heads/'.length);
    const rename = shellJoin(['git', 'branch', '-m', other, `${other.replaceAll('/', '-')}-old`]);
    return new IterateError(
      'BRANCH_EXISTS',
      `Git cannot make the branch ${this.name} while there is a branch named ${other}`,
      {
        hint: `Rename that one (${rename}), or leave out --branch and --parallel to work in place.`,
      },
    );
  }

  #heldError(checkout: string): IterateError {
    return new IterateError(
      'BRANCH_CHECKED_OUT',
      `The branch ${this.name} is checked out in ${checkout}, or being rebased there, so the run cannot add to it`,
      {
        hint: `Finish that and switch to another branch there, or look at this one without holding it: ${shellJoin(['git', 'switch', '--detach', this.name])}`,
      },
    );
  }
}
