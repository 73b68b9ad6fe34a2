import { cpSync, existsSync, lstatSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { makeFolder, realPath, removeTree, statIfPresent } from '@ci/files';
import { Byproducts } from './byproducts.js';
import { Checkpoints } from './checkpoints.js';
import { findStale, type Stale, storedSize } from './find-stale.js';
import { fromLatin1, type Git, gitIn, IDENTITY, joinEntries, toLatin1 } from './git.js';
import type { Merge } from './merge.js';
import { copyIndex } from './open-store.js';

import { parseRawDiff, toIndexEntry } from './raw-diff.js';
import { listSubmoduleChanges } from './submodules.js';
import type { Worktree } from './worktree.js';

/**
 * Takes checkpoints of an agent's worktree. A checkpoint's tree is exactly what would be committed:
 * all that `git add --all` would stage anywhere in the repository, except the byproducts.
 */
export class WorktreeFiles {
  readonly worktree: Worktree;
  readonly checkpoints: Checkpoints;
  readonly #git: Git;
  readonly #byproducts: Byproducts;
  #base: string;
  #outsideLinks: string[] = [];

  private constructor(worktree: Worktree, git: Git, checkpoints: Checkpoints, base: string) {
    this.worktree = worktree;
    this.checkpoints = checkpoints;
    this.#git = git;
    this.#byproducts = new Byproducts(worktree.root, storeOf(worktree), worktree.repository.env);
    this.#base = base;
  }

  /** Opens the store of a worktree whose files are changes to `base`. With `isNew`, an earlier step's store is dropped. */
  static async open(
    worktree: Worktree,
    { id, base, isNew }: { id: string; base: string; isNew: boolean },
  ): Promise<WorktreeFiles> {
    const { root, path, gitDir, repository } = worktree;
    const { env, prefix } = repository;
    const storeDir = storeOf(worktree);
    if (isNew) removeTree(storeDir);
    for (const folder of [root, storeDir]) makeFolder(folder);
    const index = join(storeDir, 'index');
    rmSync(`${index}.lock`, { force: true });
    const own = { ...IDENTITY, GIT_DIR: gitDir, GIT_WORK_TREE: path, GIT_INDEX_FILE: index };
    const git = gitIn(root, env, own);
    const checkpoints = await Checkpoints.open(git, { root, id, exclude: [], prefix });
    return new WorktreeFiles(worktree, git, checkpoints, base);
  }

  /** The commit that the worktree's changes are based on. */
  get base(): string {
    return this.#base;
  }

  /** Whether this worktree was made by an older version, which kept no list of byproducts. */
  get isFromFormat1(): boolean {
    return !this.#byproducts.wasStored;
  }

  /** When the setup command last ended. What git ignores and is newer than that is the step's own. */
  get preparedAt(): number {
    return statIfPresent(this.#marker('prepared'))?.mtimeMs ?? 0;
  }

  /** The absolute paths of the new links that the latest checkpoint left out, since they may not land. */
  get outsideLinks(): string[] {
    return this.#outsideLinks;
  }

  /**
   * Takes a checkpoint of the files and returns its id. If no file changed, that is the previous
   * id.
   */
  async take(label: string): Promise<string> {
    const stale = await this.#findStale();
    await this.#unstageByproducts();
    const { root } = this.worktree;
    const links = await this.worktree.findOutsideLinks(root, stale);
    this.#outsideLinks = [...links].map((path) => join(root, fromLatin1(path)));
    await this.checkpoints.commit(
      label,
      stale.filter((path) => Number.isFinite(storedSize(root, path)) && !links.has(path)),
    );
    return this.checkpoints.latest;
  }

  /**
   * Call this once an agent has ended. If it took the files back to an older commit, as with `git reset --hard
   * main`, they are changes to that commit. The work since is then merged into them again, and that is returned.
   */
  async reclaim(): Promise<Merge | undefined> {
    const { worktree, checkpoints } = this;
    const fork = await worktree.reclaim();
    let merge: Merge | undefined;
    if (fork && !(await this.#hasUntouchedWorkSince(fork))) {
      await this.take('Before earlier work is merged in again');
      merge = await worktree.merge(fork, checkpoints.tree, this.#base);
      if (merge.tree === checkpoints.tree) merge = undefined;
      else await this.adopt(merge.tree);
    }
    worktree.resetHead();
    return merge;
  }

  /** If nothing has written to a file that changed after `fork`, only HEAD went back, and the files did not. */
  async #hasUntouchedWorkSince(fork: string): Promise<boolean> {
    const { worktree, preparedAt } = this;
    return (await worktree.listChanged(fork, this.#base)).some((path) => {
      const stats = statIfPresent(join(worktree.path, fromLatin1(path)));
      return stats?.isFile() && stats.ctimeMs <= preparedAt;
    });
  }

  /** Copies one of the user's files to `path`, from the top, if it exists and nothing is there. The copy never lands. */
  lend(source: string, path: string): void {
    const target = join(this.worktree.path, path);
    if (!existsSync(source) || existsSync(target) || realPath(target) !== target) return;
    cpSync(source, target, { dereference: true });
    this.markAsByproducts([toLatin1(relative(this.worktree.root, target))]);
  }

  markAsByproducts(paths: string[]): void {
    this.#byproducts.add(paths, { byContent: true });
  }

  /**
   * Runs the setup command. What it writes becomes a byproduct, unless the file is among the
   * agent's changes, as when a formatter rewrites it. Call {@link take} first if there may be such changes.
   */
  async trackByproducts<Result>(run: () => Promise<Result>): Promise<Result> {
    const isNew = !this.checkpoints.opening;
    const work = isNew ? [] : await this.#listWork();
    const ignoredBefore = new Set(isNew ? [] : await this.worktree.listIgnored());
    const began = this.#mark('command');
    try {
      return await run();
    } finally {
      // Ignored files are recorded too, since they would be committed if the agent changed the
      // ignore rule.
      const ignored = await this.worktree.listIgnored();
      const inProject = (path: string): string => toLatin1(relative(this.worktree.root, path));
      const isFolder = (path: string): boolean =>
        lstatSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
      const isItsOwn = (path: string): boolean =>
        !ignoredBefore.has(path) ||
        (this.#byproducts.had(inProject(path)) &&
          (lstatSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0) >= began);
      const made = ignored.filter(isItsOwn);
      this.#byproducts.addFolders(made.filter(isFolder).map(inProject), [
        began,
        this.#mark('command'),
      ]);
      await this.#recordByproductsExcept(work, made.filter((it) => !isFolder(it)).map(inProject), {
        byContent: true,
      });
    }
  }

  /**
   * Finishes {@link trackByproducts} for a command whose runner was killed. The user may have edited
   * files since then, so only new files become byproducts.
   */
  async recover(): Promise<void> {
    if (!existsSync(this.#marker('command'))) return;
    const { known } = await this.listUnstaged();
    await this.#recordByproductsExcept([...known, ...(await this.#listWork())], [], {
      byContent: false,
    });
  }

  /** The files that the setup command wrote and an agent then changed. These are committed whole. */
  async listTakenOver(): Promise<string[]> {
    const ofSetup = new Set(this.#byproducts.knownByContent);
    return ofSetup.size === 0
      ? []
      : (await this.#listWork()).filter((it) => ofSetup.has(it)).map(fromLatin1);
  }

  markPrepared(): void {
    this.#mark('prepared');
    // The list is stored even if it is empty, since a worktree without one counts as format 1.
    this.#byproducts.add([]);
  }

  /** The changes within submodules that no commit can hold, relative to the project. */
  async listUncommittable(): Promise<string[]> {
    const { root, checkout } = this.worktree;
    return (await listSubmoduleChanges(checkout, this.#base))
      .map((path) => relative(root, path))
      .filter((path) => !this.#byproducts.has(toLatin1(path)));
  }

  /** Rewrites the files in which `tree` differs from the latest checkpoint. They stop being byproducts. */
  async adopt(tree: string): Promise<void> {
    const paths = await this.worktree.listChanged(this.checkpoints.tree, tree);
    this.#byproducts.delete(paths.map((path) => this.checkpoints.inProject(path)));
    await this.worktree.restore(tree, paths);
  }

  /** Makes the files match `tree`, as changes on top of `base`. It is safe to repeat. */
  async switchTo(tree: string, base: string): Promise<void> {
    await this.worktree.switchTo(tree, base);
    this.#base = base;
    // The switch leaves each submodule at its old commit, which must not count as a change by the
    // agent.
    if ((await this.worktree.listSubmodules()).length > 0)
      this.#byproducts.add((await this.listUnstaged()).known);
  }

  async #recordByproductsExcept(
    work: string[],
    ignored: string[],
    options: { byContent: boolean },
  ): Promise<void> {
    const kept = new Set(work);
    const written = [
      ...(await this.#findStale()),
      ...(await this.listUncommittable()).map(toLatin1),
    ];
    const staged = await this.#listStaged();
    this.#byproducts.add(
      [...written, ...ignored, ...staged.keys()].filter((path) => !kept.has(path)),
      options,
    );
    rmSync(this.#marker('command'), { force: true });
  }

  async #listWork(): Promise<string[]> {
    const changed = await this.worktree.listChanged(
      this.#base,
      this.checkpoints.latest || this.#base,
    );
    const uncommittable = await this.listUncommittable();
    return [
      ...changed.map((path) => this.checkpoints.inProject(path)),
      ...uncommittable.map(toLatin1),
    ];
  }

  async #findStale(): Promise<string[]> {
    const { known, added } = await this.listUnstaged();
    return [...known, ...added].filter((path) => !this.#byproducts.has(path));
  }

  /**
   * Lists the changed and new files. It starts from the worktree's own index, so that a file which
   * the agent added with --force counts.
   */
  async listUnstaged(): Promise<Stale> {
    const { root, gitDir, repository } = this.worktree;
    makeFolder(root);
    copyIndex(join(gitDir, 'index'), join(storeOf(this.worktree), 'index'));
    const submodules = await this.worktree.listSubmodules();
    return findStale(this.#git, { ...repository, root, pathspec: [':/'], submodules });
  }

  /** An agent that runs `git add --all` stages the byproducts too. */
  async #unstageByproducts(): Promise<void> {
    if (this.#byproducts.isEmpty) return;
    const entries = [...(await this.#listStaged())].flatMap(([path, entry]) =>
      this.#byproducts.has(path) ? entry : [],
    );
    if (entries.length > 0)
      await this.#git(['update-index', '-z', '--index-info'], { input: joinEntries(entries) });
  }

  /** Maps each staged path to the index entry that would restore the base's version. */
  async #listStaged(): Promise<Map<string, string>> {
    const diff = ['diff-index', '--cached', '--raw', '-z', this.#base];
    return new Map(
      parseRawDiff(await this.#git(diff)).map((it) => [
        this.checkpoints.inProject(it.path),
        toIndexEntry(it, 'before'),
      ]),
    );
  }

  /**
   * Writes a marker file, and returns its time by the file system's clock, which is coarser than
   * ours.
   */
  #mark(name: 'prepared' | 'command'): number {
    writeFileSync(this.#marker(name), name);
    return lstatSync(this.#marker(name)).ctimeMs;
  }

  #marker(name: 'prepared' | 'command'): string {
    return join(storeOf(this.worktree), name);
  }
}

function storeOf({ gitDir }: Worktree): string {
  return join(gitDir, 'claude-iterate');
}
