import { existsSync, realpathSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { makeFolder, readText, removeTree } from '@ci/files';
import { readEntry } from './folders/snapshot.js';
import { fileAt, type Git, gitIn, joinEntries, splitEntries } from './git.js';
import { type Merge, parseMerge } from './merge.js';
import { readGitDir, removeWorktree } from './registered-worktrees.js';
import type { Repository } from './repository.js';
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
  /** The commit has these, and they have changed or are gone. */
  modified: string[];
  /** The commit lacks these, ignored or not. A folder stands for all that is in it. */
  extra: string[];
}

/** About a thousand files. Fewer are read again in no time. */
const LEAST_SETTLED_INDEX_BYTES = 100_000;

/** A checkout of its own, on no branch, that shares the repository's objects. */
export class Worktree {
  readonly path: string;
  /** The project's folder within it. */
  readonly root: string;
  /** Git's own folder for it, which goes when it does. */
  readonly gitDir: string;
  readonly repository: Repository;
  readonly checkout: { top: string; git: Git; env: NodeJS.ProcessEnv };
  readonly #git: Git;

  private constructor(repository: Repository, path: string, gitDir: string) {
    this.path = path;
    this.root = resolve(path, repository.prefix);
    this.gitDir = gitDir;
    this.repository = repository;
    // Named outright, so that git never goes looking for a repository further up.
    this.#git = gitIn(path, repository.env, { GIT_DIR: gitDir, GIT_WORK_TREE: path });
    this.checkout = { top: path, git: this.#git, env: repository.env };
  }

  /** Checks all of `commit` out at `path`, in place of whatever is there. */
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

  /** Opens a worktree that nothing else is using, or gives undefined if it is gone or not this repository's. */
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

  /** Merges a tree that grew from `base` with the commit `tip`. It touches no file. */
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
   * Git reads again every file that was written in the same second as its index, each time that it looks.
   * Rewriting the index a second later spares it that. It takes that second, so call it only ahead of need.
   */
  async settleIndex(): Promise<void> {
    const { mtimeMs, size } = statSync(join(this.gitDir, 'index'));
    if (size < LEAST_SETTLED_INDEX_BYTES) return;
    await sleep(Math.floor(mtimeMs / 1000) * 1000 + 1020 - Date.now());
    await this.#git(['update-index', '-q', '--refresh', '--force-write-index']);
  }

  /** Makes the index that of `tree`, so that a later switch removes the files that it has and the next one lacks. */
  async stage(tree: string): Promise<void> {
    await this.#git(['read-tree', '--reset', tree]);
  }

  /** Makes the files those of `tree`, as changes on top of `base`. Untracked files stay. It can be repeated. */
  async switchTo(tree: string, base: string): Promise<void> {
    await this.#git([tree, base], { script: SWITCH });
    makeFolder(this.root);
  }

  /** Undoes what an agent may have done to git's view of the files: HEAD moved, and changes hidden. The files stay. */
  async reclaim(commit: string): Promise<void> {
    this.#clearLocks();
    if (readText(join(this.gitDir, 'HEAD')) !== `${commit}\n`)
      await this.#git(['update-ref', '--no-deref', 'HEAD', commit]);
    await this.#unhide((path) => existsSync(fileAt(this.path, path)));
  }

  /** Makes the files and HEAD those of a new commit of `tree`, and gives that. Untracked files stay. */
  async checkOut(tree: string, parent: string, message = ''): Promise<string> {
    const commit = (await this.#git([tree, parent, message.trimEnd()], { script: CHECK_OUT }))
      .toString()
      .trim();
    makeFolder(this.root);
    return commit;
  }

  /** Makes it as a new checkout of `commit` would be. Only the files that differ are written. */
  async reset(commit: string): Promise<void> {
    this.#clearLocks();
    for (const folder of await this.listSubmodules()) removeTree(folder);
    // With its own record of a submodule, git would take the empty folder for one that is up to date.
    for (const name of ['modules', 'info/sparse-checkout']) removeTree(join(this.gitDir, name));
    await this.#unhide(() => true);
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
   * The tree that `tree` becomes with these Latin-1 paths as the files have them. A file that is gone stays in it,
   * since it may only have been renamed, and its new name is not taken.
   */
  async treeWith(tree: string, paths: string[]): Promise<string> {
    const args = [tree, join(this.gitDir, 'scratch-index')];
    const isThere = (path: string): boolean =>
      ['file', 'link'].includes(readEntry(fileAt(this.path, path))?.kind ?? '');
    const input = joinEntries(paths.filter(isThere));
    return (await this.#git(args, { script: TREE_WITH, input })).toString().trim();
  }

  /** Makes the files at these Latin-1 paths as `tree` has them, and removes those that it lacks. */
  async restore(tree: string, paths: string[]): Promise<void> {
    if (paths.length === 0) return;
    const script = `
      git update-index -z --add --remove --stdin < "$2"
      git --literal-pathspecs restore --source "$1" --staged --worktree --pathspec-from-file "$2" --pathspec-file-nul
    `;
    const list = join(this.gitDir, 'scratch-paths');
    await this.#git([tree, list], { script: `cat > "$2"${script}`, input: joinEntries(paths) });
  }

  /** The files that differ between two trees, from the top of the repository. */
  async listChanged(from: string, to: string): Promise<{ path: string; isNew: boolean }[]> {
    const fields = splitEntries(
      await this.#git(['diff-tree', '-r', '--name-status', '-z', from, to]),
    );
    return fields.flatMap((path, at) => (at % 2 ? { path, isNew: fields[at - 1] === 'A' } : []));
  }

  /** What git ignores, by absolute path. A folder stands for all that is in it. */
  async listIgnored(): Promise<string[]> {
    const status = ['status', '--porcelain', '-z', '--no-renames', '-uall', '--ignored=matching'];
    return splitEntries(await this.#git(['--no-optional-locks', ...status]))
      .filter((entry) => entry.startsWith('!!'))
      .map((entry) => resolve(this.path, entry.slice('XY '.length)));
  }

  /** By absolute path. */
  listSubmodules(): Promise<string[]> {
    return listSubmodules(this.checkout);
  }

  /** Git leaves these behind if it is killed. Call this only when nothing else runs here. */
  #clearLocks(): void {
    for (const lock of ['index.lock', 'HEAD.lock'])
      rmSync(join(this.gitDir, lock), { force: true });
  }

  /** Clears the flags with which an index overlooks changes, for the files that `isMeant`. */
  async #unhide(isMeant: (path: string) => boolean): Promise<void> {
    const listing = (await this.#git(['ls-files', '-z', '-v'])).toString('latin1');
    const flagged = Array.from(
      listing.matchAll(/(?:^|\0)[a-zS] ([^\0]+)/g),
      ([, path = '']) => path,
    );
    const input = joinEntries(flagged.filter(isMeant));
    for (const flag of input.length > 0 ? ['--no-assume-unchanged', '--no-skip-worktree'] : [])
      await this.#git(['update-index', '-z', flag, '--stdin'], { input });
  }
}
