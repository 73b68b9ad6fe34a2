import { mkdirSync, realpathSync, rmSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { removeTree } from '@ci/files/internal';
import { ask, type Git, gitIn, splitEntries } from './git.js';
import { readGitDir, removeWorktree } from './registered-worktrees.js';
import type { Repository } from './repository.js';

/** What merging gave. With conflicts, the tree holds their markers. */
interface Merge {
  tree: string;
  /** Relative to the project. */
  conflicts: string[];
  /** Git's account of them. */
  messages: string[];
}

/** The tree of the files, with the paths on its input as $1 has them. The agent may have moved HEAD. */
const SNAPSHOT = `
  git update-ref --no-deref HEAD "$1"
  git add --all
  [ -z "$2" ] || git reset --quiet "$1" --pathspec-from-file=- --pathspec-file-nul
  git write-tree
`;

/** Merges the tree $2 with the commit $3, as two children of $1, whatever history lies between. */
const MERGE = `
  landed=$(git commit-tree --no-gpg-sign -m landed -p "$1" "$3^{tree}")
  own=$(git commit-tree --no-gpg-sign -m own -p "$1" "$2")
  printf '%s\\0' "$landed" "$own"
  git merge-tree --write-tree --name-only -z "$landed" "$own" || [ $? = 1 ]
`;

const SWITCH = `
  git read-tree --reset -u --no-recurse-submodules "$1"
  git update-ref --no-deref HEAD "$2"
`;

/** A checkout of its own, on no branch, that shares the repository's objects. */
export class Worktree {
  readonly path: string;
  /** The project's folder within it. */
  readonly root: string;
  /** Git's own folder for it, which goes when it does. */
  readonly gitDir: string;
  readonly #repository: Repository;
  readonly #git: Git;

  private constructor(repository: Repository, path: string, gitDir: string) {
    this.path = path;
    this.root = resolve(path, repository.prefix);
    this.gitDir = gitDir;
    this.#repository = repository;
    // Named outright, so that git never goes looking for a repository further up.
    this.#git = gitIn(path, repository.env, { GIT_DIR: gitDir, GIT_WORK_TREE: path });
  }

  /** Checks `commit` out at `path`, in place of whatever is there. */
  static async create(repository: Repository, path: string, commit: string): Promise<Worktree> {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const real = join(realpathSync(dirname(path)), basename(path));
    await removeWorktree(repository, real);
    const add = ['worktree', 'add', '--quiet', '--detach', '--no-checkout', real, commit];
    await repository.inTurn(repository.git, add);
    const worktree = new Worktree(repository, real, readGitDir(real));
    await worktree.#git(['read-tree', '--reset', '-u', '--no-recurse-submodules', commit]);
    mkdirSync(worktree.root, { recursive: true });
    return worktree;
  }

  /** Opens a worktree that nothing else is using, or gives undefined if it is gone or not this repository's. */
  static open(repository: Repository, path: string): Worktree | undefined {
    try {
      const gitDir = realpathSync(readGitDir(path));
      if (dirname(dirname(gitDir)) !== realpathSync(repository.commonDir)) return undefined;
      for (const lock of ['index.lock', 'HEAD.lock']) rmSync(join(gitDir, lock), { force: true });
      return new Worktree(repository, path, gitDir);
    } catch {
      return undefined;
    }
  }

  /** A tree of the files that git does not ignore. Those in `leaveOut` are as they are in `base`. */
  async snapshot(base: string, leaveOut: string[]): Promise<string> {
    const { prefix } = this.#repository;
    const input = Buffer.from(leaveOut.map((path) => `:(literal)${prefix}${path}\0`).join(''));
    const args = [base, leaveOut.length > 0 ? 'some' : ''];
    return (await this.#git(args, { script: SNAPSHOT, input })).toString().trim();
  }

  /** Makes a plain folder of a repository within the project. Gives false if it is a submodule, and so stays. */
  async flatten(folder: string): Promise<boolean> {
    const path = this.#repository.prefix + folder;
    const modules = await ask(this.#git, [
      'config',
      '--file',
      '.gitmodules',
      '--get-regexp',
      '\\.path$',
    ]);
    if (modules?.split('\n').some((line) => line.endsWith(`.path ${path}`))) return false;
    removeTree(join(this.path, path, '.git'));
    await this.#git(['update-index', '--force-remove', '--', path]);
    return true;
  }

  /** Merges a tree that grew from `base` with the commit `tip`. It touches no file. */
  async merge(base: string, tree: string, tip: string): Promise<Merge> {
    const output = await this.#git([base, tree, tip], { script: MERGE });
    const [landed = '', own = '', merged = '', ...rest] = splitEntries(output);
    const end = rest.includes('') ? rest.indexOf('') : rest.length;
    const top = `/${this.#repository.prefix}`;
    return {
      tree: merged,
      conflicts: [...new Set(rest.slice(0, end))].map((path) => relative(top, `/${path}`)),
      messages: rest
        .slice(end)
        .filter((field) => /^CONFLICT \(.*\): /.test(field))
        .map((it) => it.replace(new RegExp(`(?<!~)${landed}`, 'g'), 'the branch'))
        .map((it) => it.replace(new RegExp(`(?<!~)${own}`, 'g'), 'your work').trim()),
    };
  }

  /** Makes the files those of `tree`, as changes on top of `base`. Ignored files stay. It can be repeated. */
  async switchTo(tree: string, base: string): Promise<void> {
    await this.#git([tree, base], { script: SWITCH });
  }
}
