import { rmSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { isWithin } from '@ci/files/internal';
import { type Changes, IterateError, shellJoin } from '@ci/schema/internal';
import { ask, parseNumstat, splitEntries } from './git.js';
import type { Repository } from './repository.js';

/** Moves the ref $1 from $3 to $2, unless it is checked out or has moved. Then it says which. */
const MOVE = `
  found=$(git for-each-ref --format='%(objectname) %(worktreepath)' "$1")
  case "$found" in
    "$3 " | "$3") git update-ref -m claude-iterate "$1" "$2" "$3" ;;
    *) echo "refused $found" ;;
  esac
`;

/** A branch that is moved without ever being checked out. */
export class Branch {
  readonly name: string;
  readonly #repository: Repository;
  readonly #ref: string;

  constructor(repository: Repository, name: string) {
    this.name = name;
    this.#repository = repository;
    this.#ref = `refs/heads/${name}`;
  }

  /**
   * Its latest commit, or undefined if it does not exist.
   * @throws IterateError if it is checked out, since moving it would then alter that checkout,
   * or if another branch's name keeps git from making it.
   */
  async readTip(): Promise<string | undefined> {
    const { git, inTurn } = this.#repository;
    const format = '--format=%(refname) %(objectname) %(worktreepath)';
    const related = await inTurn(git, ['for-each-ref', format, dirname(this.#ref)]);
    for (const line of related.toString().split('\n').filter(Boolean)) {
      const [ref = ''] = line.split(' ');
      if (ref === this.#ref) return this.#tipIn(line.slice(ref.length + 1));
      if (isWithin(ref, this.#ref) || isWithin(this.#ref, ref)) throw this.#nameIsTaken(ref);
    }
    return undefined;
  }

  /** Creates the branch if `from` is undefined, and otherwise moves it only from there. */
  async move(to: string, from: string | undefined): Promise<void> {
    const { git, inTurn } = this.#repository;
    const answer = (await inTurn(git, [this.#ref, to, from ?? ''], { script: MOVE })).toString();
    if (answer === '') return;
    const tip = this.#tipIn(answer.slice('refused '.length));
    throw new IterateError(
      'BRANCH_MOVED',
      `The branch ${this.name} was ${tip ? 'moved' : 'deleted'} during the run, and not by it`,
      { hint: `The work is kept. Look at the branch, then run it again.` },
    );
  }

  /** Git leaves its lock behind if it is killed. Call this only when nobody else moves the branch. */
  clearStaleLock(): void {
    rmSync(join(this.#repository.commonDir, `${this.#ref}.lock`), { force: true });
  }

  /** Makes a commit, and does not yet put it on the branch. No hook runs, and nothing is signed. */
  async commit(tree: string, parent: string, message: string): Promise<string> {
    const args = ['commit-tree', '--no-gpg-sign', '-p', parent, tree];
    return (await this.#repository.git(args, { input: Buffer.from(message) })).toString().trim();
  }

  /** Whether `commit` is `tip` or comes before it. It is false if either no longer exists. */
  async isBehind(commit: string, tip: string): Promise<boolean> {
    if (commit === tip) return true;
    const args = ['merge-base', '--is-ancestor', commit, tip];
    return (await ask(this.#repository.git, args)) !== undefined;
  }

  async treeOf(commit: string): Promise<string> {
    return (await this.#repository.git(['rev-parse', `${commit}^{tree}`])).toString().trim();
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
    return files.map((file) => ({ ...file, path: relative(`/${prefix}`, `/${file.path}`) }));
  }

  #nameIsTaken(ref: string): IterateError {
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

  #tipIn(line: string): string | undefined {
    const [, tip, checkout] = /^(\w+) (.*)/.exec(line) ?? [];
    if (!checkout) return tip;
    throw new IterateError(
      'BRANCH_CHECKED_OUT',
      `The branch ${this.name} is checked out in ${checkout}, so the run cannot add to it`,
      {
        hint: `Switch to another branch there, or look at this one without holding it: ${shellJoin(['git', 'switch', '--detach', this.name])}`,
      },
    );
  }
}
