import { existsSync, realpathSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { makeFolder, readText, removeTree } from '@ci/files';
import { readEntry } from '@ci/files/internal';
import { fileAt, type Git, gitIn, joinEntries, splitEntries } from './git.js';
import { type Merge, parseMerge } from './merge.js';
import { readGitDir, removeWorktree } from './registered-worktrees.js';
import { listIgnoredIn, type Repository } from './repository.js';
import { listSubmodules } from './submodules.js';
import {
  CHECK_OUT,
  LIST_MODIFIED,
  MERGE,
  REMOVE,
  RESET,
  SWITCH,
  TREE_WITH,
} from './worktree-scripts.js';

/** How a worktree's files differ from a commit. Paths are Latin-1, from the top of the repository. */
export interface Differences {
  /** Paths that are in the commit, and have changed or are gone. */
  modified: string[];
  /** Paths that are not in the commit, ignored or not. A folder stands for all that is in it. */
  extra: string[];
}

/**
 * An index of this size has about a thousand files. Git rereads fewer files too quickly to be worth
 * settling.
 */
const LEAST_SETTLED_INDEX_BYTES = 100_000;

/** A separate checkout with a detached HEAD, which shares the repository's objects. */
export class Worktree {
  readonly path: string;
  /** The project's folder within the worktree. */
  readonly root: string;
  /** Git's own folder for this worktree, which is deleted along with it. */
  readonly gitDir: string;
  readonly repository: Repository;
  readonly checkout: { top: string; git: Git; env: NodeJS.ProcessEnv };
  readonly #git: Git;

  private constructor(repository: Repository, path: string, gitDir: string) {
    this.path = path;
    this.root = resolve(path, repository.prefix);
    this.gitDir = gitDir;
    this.repository = repository;
    // The git folder is named explicitly, so that git never searches the parent folders for a
    // repository.
    this.#git = gitIn(path, repository.env, { GIT_DIR: gitDir, GIT_WORK_TREE: path });
    this.checkout = { top: path, git: this.#git, env: repository.env };
  }

  /** Checks out all of `commit` at `path`, replacing whatever is there. */
  static async create(
    repository: Repository,
    path: string,
    commit: string,
    signal?: AbortSignal,
  ): Promise<Worktree> {
    makeFolder(dirname(path), 0o700);
    const real = join(realpathSync(dirname(path)), basename(path));
    await removeWorktree(repository, real);
    const add = ['worktree', 'add', '--quiet', '--detach', '--no-checkout', real, commit];
    await repository.inTurn(repository.git, add);
    const worktree = new Worktree(repository, real, readGitDir(real));
    // A new worktree inherits the user's sparse patterns, and git refuses to stage files outside them.
    rmSync(join(worktree.gitDir, 'info/sparse-checkout'), { force: true });
    // git-crypt looks for its keys in each worktree's own git folder.
    const keys = join(repository.commonDir, 'git-crypt');
    if (existsSync(keys)) symlinkSync(keys, join(worktree.gitDir, 'git-crypt'));
    await worktree.#git(['read-tree', '--reset', '-u', '--no-recurse-submodules', commit], {
      signal,
    });
    makeFolder(worktree.root);
    return worktree;
  }

  /**
   * Opens a worktree that nothing else is using. Returns undefined if it is gone, or belongs to
   * another repository.
   */
  static open(repository: Repository, path: string): Worktree | undefined {
    try {
      const gitDir = realpathSync(readGitDir(path));
      if (dirname(dirname(gitDir)) !== realpathSync(repository.commonDir)) return undefined;
      const worktree = new Worktree(repository, path, gitDir);
      worktree.#clearLocks();
      return worktree;
    } catch {
      return undefined;
    }
  }

  /** Merges a tree that is based on `base` with the commit `tip`, without touching any file. */
  async merge(base: string, tree: string, tip: string): Promise<Merge> {
    return parseMerge(
      await this.#git([base, tree, tip], { script: MERGE }),
      this.repository.prefix,
    );
  }

  async treeOf(commit: string): Promise<string> {
    return (await this.#git(['rev-parse', `${commit}^{tree}`])).toString().trim();
  }

  /**
   * Rewrites the index a second after it was written. Until then, every git command rereads each
   * file that was written in the same second as the index. This can wait a whole second, so it gives
   * up once the worktree is `needed`.
   */
  async settleIndex(needed?: AbortSignal): Promise<void> {
    const { mtimeMs, size } = statSync(join(this.gitDir, 'index'));
    if (size < LEAST_SETTLED_INDEX_BYTES) return;
    const waitMs = Math.floor(mtimeMs / 1000) * 1000 + 1020 - Date.now();
    if (!(await sleep(waitMs, true, { signal: needed }).catch(() => false))) return;
    await this.#git(['update-index', '-q', '--refresh', '--force-write-index']);
  }

  /** Loads `tree` into the index, so that a later switch removes the files that the next tree lacks. */
  async stage(tree: string): Promise<void> {
    await this.#git(['read-tree', '--reset', tree]);
  }

  /**
   * Makes the files match `tree`, as changes on top of `base`. Untracked files stay. It is safe to
   * repeat.
   */
  async switchTo(tree: string, base: string): Promise<void> {
    await this.#git([tree, base], { script: SWITCH });
    makeFolder(this.root);
  }

  /**
   * Moves HEAD back to `commit` and clears the index flags that hide changes, in case an agent has
   * altered either. The files are not touched.
   */
  async reclaim(commit: string): Promise<void> {
    this.#clearLocks();
    if (readText(join(this.gitDir, 'HEAD')) !== `${commit}\n`)
      await this.#git(['update-ref', '--no-deref', 'HEAD', commit]);
    await this.#clearHidingFlags((path) => existsSync(fileAt(this.path, path)));
  }

  /** Commits `tree`, checks that commit out, and returns its id. Untracked files stay. */
  async checkOut(tree: string, parent: string, message = ''): Promise<string> {
    const commit = (await this.#git([tree, parent, message.trimEnd()], { script: CHECK_OUT }))
      .toString()
      .trim();
    makeFolder(this.root);
    return commit;
  }

  /** Makes the worktree match a fresh checkout of `commit`. Only the files that differ are written. */
  async reset(commit: string): Promise<void> {
    this.#clearLocks();
    for (const folder of await this.listSubmodules()) removeTree(folder);
    // If git kept its record of a submodule, it would treat the emptied folder as up to date.
    for (const name of ['modules', 'info/sparse-checkout']) removeTree(join(this.gitDir, name));
    await this.#clearHidingFlags(() => true);
    await this.#git([commit], { script: RESET });
    await this.remove(await this.listExtra());
  }

  async compareWith(commit: string): Promise<Differences> {
    this.#clearLocks();
    const [status, extra] = await Promise.all([
      this.#git([commit], { script: LIST_MODIFIED }),
      this.listExtra(),
    ]);
    const differences: Differences = { modified: [], extra };
    for (const entry of splitEntries(status, 'latin1'))
      differences[/^ ?A/.test(entry) ? 'extra' : 'modified'].push(entry.slice('XY '.length));
    return differences;
  }

  /** The Latin-1 paths that the index lacks, ignored or not, empty folders too. A folder stands for all that is in it. */
  async listExtra(): Promise<string[]> {
    const listing = await this.#git(['ls-files', '-z', '--others', '--directory']);
    return splitEntries(listing, 'latin1').map((path) => path.replace(/\/$/, ''));
  }

  /** Deletes the files and folders at these Latin-1 paths. */
  async remove(paths: string[]): Promise<void> {
    if (paths.length > 0) await this.#git([], { script: REMOVE, input: joinEntries(paths) });
    makeFolder(this.root);
  }

  /**
   * Returns `tree` with these Latin-1 paths updated from the files on disk. A missing file stays in
   * the tree, since it may only have been renamed, and its new name would not be added.
   */
  async treeWith(tree: string, paths: string[]): Promise<string> {
    const args = [tree, join(this.gitDir, 'scratch-index')];
    const isThere = (path: string): boolean =>
      ['file', 'link'].includes(readEntry(fileAt(this.path, path))?.kind ?? '');
    const input = joinEntries(paths.filter(isThere));
    return (await this.#git(args, { script: TREE_WITH, input })).toString().trim();
  }

  /** Restores the files at these Latin-1 paths from `tree`, and removes those that `tree` lacks. */
  async restore(tree: string, paths: string[]): Promise<void> {
    if (paths.length === 0) return;
    const script = `
      git update-index -z --add --remove --stdin < "$2"
      git --literal-pathspecs restore --source "$1" --staged --worktree --pathspec-from-file "$2" --pathspec-file-nul
    `;
    const list = join(this.gitDir, 'scratch-paths');
    await this.#git([tree, list], { script: `cat > "$2"${script}`, input: joinEntries(paths) });
  }

  /** The Latin-1 paths that differ between two trees, from the top of the repository. */
  async listChanged(from: string, to: string): Promise<string[]> {
    const diff = await this.#git(['diff-tree', '-r', '--name-only', '-z', from, to]);
    return splitEntries(diff, 'latin1');
  }

  /** What git ignores, by absolute path. A folder stands for all that is in it. */
  listIgnored(): Promise<string[]> {
    return listIgnoredIn(this.checkout);
  }

  /** The absolute paths of the worktree's submodules. */
  listSubmodules(): Promise<string[]> {
    return listSubmodules(this.checkout);
  }

  /**
   * Removes the locks that git leaves behind if it is killed. Call this only when nothing else runs
   * here.
   */
  #clearLocks(): void {
    for (const lock of ['index.lock', 'HEAD.lock'])
      rmSync(join(this.gitDir, lock), { force: true });
  }

  /**
   * Clears the assume-unchanged and skip-worktree flags, which hide changes, on the paths that
   * `shouldClear` accepts.
   */
  async #clearHidingFlags(shouldClear: (path: string) => boolean): Promise<void> {
    const listing = (await this.#git(['ls-files', '-z', '-v'])).toString('latin1');
    const flagged = Array.from(
      listing.matchAll(/(?:^|\0)[a-zS] ([^\0]+)/g),
      ([, path = '']) => path,
    );
    const input = joinEntries(flagged.filter(shouldClear));
    for (const flag of input.length > 0 ? ['--no-assume-unchanged', '--no-skip-worktree'] : [])
      await this.#git(['update-index', '-z', flag, '--stdin'], { input });
  }
}
