import { existsSync, realpathSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { makeFolder, realPath, removeTree, statIfPresent } from '@ci/files';
import { readEntry } from '@ci/files/internal';
import { ask, fileAt, type Git, gitIn, joinEntries, splitEntries } from './git.js';
import { type Merge, parseMerge } from './merge.js';
import { findOutsideLinks } from './outside-links.js';
import { PrivateRepository } from './private-repository.js';
import { listUsedOverlay } from './python-overlay.js';
import { addRecord, findRecord, readGitDir, removeWorktree } from './registered-worktrees.js';
import { listIgnoredIn, type Repository } from './repository.js';
import { listSubmodules } from './submodules.js';
import { takeStaged } from './take-staged.js';
import {
  CHECK_OUT,
  FIND_FORK,
  MERGE,
  PIN,
  REMOVE,
  RESET,
  RESTORE,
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

/**
 * A separate checkout with a detached HEAD. Our own git works on it through `gitDir`, as on any worktree of the
 * user's repository, whose filters then apply and whose `git gc` keeps what it needs. All other programs find
 * a {@link PrivateRepository} there.
 */
export class Worktree {
  readonly path: string;
  /** The project's folder within the worktree. */
  readonly root: string;
  /** Git's own folder for this worktree, which is deleted along with it. */
  readonly gitDir: string;
  readonly repository: Repository;
  readonly checkout: { top: string; git: Git; env: NodeJS.ProcessEnv };
  readonly #git: Git;
  readonly #private: PrivateRepository;
  /** The commit that the private repository was last told is checked out. */
  #head = '';

  private constructor(repository: Repository, path: string, gitDir: string) {
    this.path = path;
    this.root = resolve(path, repository.prefix);
    this.gitDir = gitDir;
    this.repository = repository;
    // The git folder is named explicitly, so that git never searches the parent folders for a
    // repository.
    this.#git = gitIn(path, repository.env, { GIT_DIR: gitDir, GIT_WORK_TREE: path });
    this.checkout = { top: path, git: this.#git, env: repository.env };
    this.#private = new PrivateRepository(path, repository);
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
    const worktree = new Worktree(repository, real, await addRecord(repository, real, commit));
    // git-crypt looks for its keys in each worktree's own git folder.
    const keys = join(repository.commonDir, 'git-crypt');
    if (existsSync(keys)) symlinkSync(keys, join(worktree.gitDir, 'git-crypt'));
    const checkOut = ['read-tree', '--reset', '-u', '--no-recurse-submodules', commit];
    await worktree.#renew(commit, worktree.#git(checkOut, { signal }));
    return worktree;
  }

  /**
   * Opens a worktree that nothing else is using, and whose files are changes to `base`. Returns undefined if
   * it is gone, or belongs to another repository.
   */
  static async open(
    repository: Repository,
    path: string,
    base: string,
  ): Promise<Worktree | undefined> {
    const gitDir = findRecord(repository, path);
    if (!gitDir || !existsSync(path)) return undefined;
    const worktree = new Worktree(repository, path, gitDir);
    const isShared = statIfPresent(join(path, '.git'))?.isFile();
    if (isShared ? realPath(readGitDir(path)) !== realPath(gitDir) : worktree.#private.isForeign)
      return undefined;
    worktree.#clearLocks();
    if (isShared) await worktree.#stopSharing();
    else if (!worktree.#private.isIntact) await worktree.#renew(base);
    worktree.#head = base;
    await worktree.#takeStaged();
    return worktree;
  }

  /** Call this before a program runs here. It returns the variables that would otherwise lead it to the user's checkout. */
  async variables(): Promise<Record<string, string>> {
    if (!this.#private.isIntact) await this.#renew(this.#head);
    return this.repository.relocation.variablesFor(this.path, this.toolsDir);
  }

  /** The folder of what stands in for the user's tools. It exists only if one is needed. */
  get toolsDir(): string {
    return join(this.#private.path, 'tools');
  }

  /** The Python environment that stands in for the user's, if anything has been installed there. */
  listInstalledTools(): string[] {
    return listUsedOverlay(join(this.toolsDir, 'python'));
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
    this.#show();
  }

  /** Keeps a tree that no ref holds from `git gc`, until the worktree's next change. */
  async pin(tree: string): Promise<void> {
    await this.#git([tree], { script: PIN });
  }

  /** Loads `tree` into the index, so that a later switch removes the files that the next tree lacks. */
  async stage(tree: string): Promise<void> {
    await this.#git(['read-tree', '--reset', tree]);
    this.#show();
  }

  /**
   * Makes the files match `tree`, as changes on top of `base`. Untracked files stay. It is safe to
   * repeat.
   */
  async switchTo(tree: string, base: string): Promise<void> {
    await this.#git([tree, base], { script: SWITCH });
    this.#show(base);
  }

  /**
   * Takes over what an agent has staged, and changes no file. If the agent has moved HEAD to a commit that lacks
   * the one that was checked out, it returns the last commit that both have. Call {@link resetHead} afterwards.
   */
  async reclaim(): Promise<string | undefined> {
    this.#clearLocks();
    if (!this.#private.isIntact) await this.#renew(this.#head);
    if (this.#private.isUntouched(this.#head)) return undefined;
    const args = [`--git-dir=${this.#private.path}`, this.#head, this.repository.head];
    const [fork] = await Promise.all([
      ask(this.#git, args, { script: FIND_FORK }),
      this.#takeStaged(),
    ]);
    return fork && fork !== this.#head ? fork : undefined;
  }

  /** Takes the private repository back to the commit that was checked out. Its stash and config stay. */
  resetHead(): void {
    this.#show();
  }

  /** Commits `tree`, checks that commit out, and returns its id. Untracked files stay. */
  async checkOut(tree: string, parent: string, message = ''): Promise<string> {
    const commit = (await this.#git([tree, parent, message.trimEnd()], { script: CHECK_OUT }))
      .toString()
      .trim();
    this.#show(commit);
    return commit;
  }

  /** Makes the worktree match a fresh checkout of `commit`. Only the files that differ are written. */
  async reset(commit: string): Promise<void> {
    this.#clearLocks();
    for (const folder of await this.listSubmodules()) removeTree(folder);
    await this.#renew(commit, this.#git([commit], { script: RESET }));
    await this.remove(await this.listExtra());
  }

  /** How the files differ from the commit that is checked out. */
  async compare(): Promise<Differences> {
    this.#clearLocks();
    const list = ['status', '--porcelain', '-z', '--no-renames', '-uno', '--ignore-submodules=all'];
    const [status, extra] = await Promise.all([this.#git(list), this.listExtra()]);
    return { modified: splitEntries(status, 'latin1').map((it) => it.slice('XY '.length)), extra };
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
    const links = await this.findOutsideLinks(this.path, paths);
    const input = joinEntries(paths.filter((it) => isThere(it) && !links.has(it)));
    return (await this.#git(args, { script: TREE_WITH, input })).toString().trim();
  }

  /** The links that may not land, among these Latin-1 paths within `folder`. */
  findOutsideLinks(folder: string, paths: string[]): Promise<Set<string>> {
    return findOutsideLinks(folder, paths, {
      top: this.path,
      user: this.repository,
      base: this.#head,
    });
  }

  /** Restores the files at these Latin-1 paths from `tree`, and removes those that `tree` lacks. */
  async restore(tree: string, paths: string[]): Promise<void> {
    if (paths.length === 0) return this.#show();
    const list = join(this.gitDir, 'scratch-paths');
    await this.#git([tree, list], { script: RESTORE, input: joinEntries(paths) });
    this.#show();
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

  /** Makes a new private repository, while `change` brings the files to `commit`. */
  async #renew(commit: string, change?: Promise<unknown>): Promise<void> {
    for (const it of await Promise.allSettled([change, this.#private.create()]))
      if (it.status === 'rejected') throw it.reason;
    this.#show(commit);
  }

  #show(commit = this.#head): void {
    this.#head = commit;
    this.#private.show(join(this.gitDir, 'index'), commit);
    makeFolder(this.root);
  }

  #takeStaged(): Promise<void> {
    return takeStaged(this, this.#private.path, this.#head);
  }

  /** Migrates a worktree of format 2 or earlier, in which agents worked on our own index and HEAD. */
  async #stopSharing(): Promise<void> {
    await this.#renew((await this.#git(['rev-parse', 'HEAD'])).toString().trim());
    await this.#git([], {
      script: 'rm "$GIT_DIR/index"; git read-tree HEAD; git update-index -q --refresh',
    });
  }
}
