import { existsSync, readdirSync, renameSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { makeFolder, readJson, realPath, statIfPresent, writeJson } from '@ci/files';
import { copyTree } from '@ci/files/internal';
import { FORMAT_VERSION, listSome, refuseIfNewer } from '@ci/schema';
import { isDependencyFolder, relocateDependencies } from './dependency-folders.js';
import { stampIgnoredFiles } from './ignored-changes.js';
import type { Repository } from './repository.js';
import type { Worktree } from './worktree.js';
import type { WorktreeFolder } from './worktree-folder.js';

/** A dependency folder: where it is now, and the top of the worktree in which it was installed. */
interface Installed {
  source: string;
  installedIn: string;
  stamp: string;
}

/**
 * Carries dependency folders over to clean checkouts. With no setup command, agents install
 * dependencies themselves, and a clean checkout would lack them. The folders of landed steps are
 * kept for later proofs. Each folder is identified by its path in the repository, and the newest
 * folder at a path wins.
 */
export class Dependencies {
  readonly #folder: WorktreeFolder;
  readonly #store: string;
  readonly #repository: Repository;
  readonly #notice: (message: string) => void;
  readonly #kept: Map<string, Installed>;
  readonly #offers = new Map<string, Map<string, Installed>>();
  /** The copies in progress. A folder must not be moved while it is being copied. */
  readonly #copies = new Set<Promise<unknown>>();
  #moves: Promise<unknown> = Promise.resolve();

  constructor(folder: WorktreeFolder, repository: Repository, notice: (message: string) => void) {
    this.#folder = folder;
    this.#store = join(folder.path, 'dependencies');
    this.#repository = repository;
    this.#notice = notice;
    const stored = readJson(this.#listFile) as { folders?: [string, Installed][] } | undefined;
    refuseIfNewer(stored, this.#listFile);
    this.#kept = new Map(stored?.folders);
  }

  /** Notes what a step's worktree has installed. `ignored` is what git ignores there, by absolute path. */
  async offer(
    key: string,
    worktree: Pick<Worktree, 'path' | 'listSubmodules'>,
    ignored: string[],
  ): Promise<void> {
    const submodules = (await worktree.listSubmodules()).filter(hasContent);
    const found = [...ignored.filter(isDependencyFolder), ...submodules];
    const installedIn = worktree.path;
    const entries = found.map(
      (source) =>
        [
          relative(installedIn, source),
          { source, installedIn, stamp: stampFolder(source) },
        ] as const,
    );
    this.#offers.set(key, new Map(entries));
  }

  /** Changes whenever {@link copyTo} would copy something else. It is empty if there is nothing to copy. */
  stampOf(keys: string[]): string {
    return [...this.#chosen(keys)].map(([path, { stamp }]) => `${path} ${stamp}`).join('\n');
  }

  /** Copies the kept folders into a checkout, preferring those that the steps in `keys` offer. */
  async copyTo(top: string, keys: string[]): Promise<void> {
    const copy = this.#moves.then(() => this.#copy(top, keys));
    this.#copies.add(copy);
    await copy.finally(() => this.#copies.delete(copy));
  }

  /** Moves a landed step's folders out of its worktree. */
  keep(key: string): Promise<void> {
    const move = Promise.allSettled([this.#moves, ...this.#copies]).then(() => this.#keep(key));
    this.#moves = move.catch(() => undefined);
    return move;
  }

  async #copy(top: string, keys: string[]): Promise<void> {
    const copied: string[] = [];
    for (const [path, { source, installedIn }] of this.#chosen(keys)) {
      const target = join(top, path);
      if (hasContent(target) || !existsSync(source)) continue;
      await copyTree(source, target, {
        leaveOut: [join(source, '.git')],
        env: this.#repository.env,
      });
      relocateDependencies(target, { from: installedIn, to: top });
      // The agent may have linked or copied the user's own folder.
      if (!path.startsWith('.git/'))
        relocateDependencies(target, { from: this.#repository.top, to: top });
      copied.push(path);
    }
    if (copied.length > 0)
      this.#notice(
        `There is no --setup, so ${listSome(copied.sort(), 5)} was carried over to the clean checkout as an agent installed it. Give --setup to have the checks proven on a fresh install.`,
      );
  }

  async #keep(key: string): Promise<void> {
    const offered = this.#offers.get(key);
    this.#offers.delete(key);
    for (const [path, installed] of offered ?? []) {
      const target = join(this.#store, 'files', path);
      this.#folder.discard(target);
      makeFolder(dirname(target));
      this.#kept.set(path, { ...installed, source: target });
      writeJson(this.#listFile, { v: FORMAT_VERSION, folders: [...this.#kept] });
      try {
        renameSync(installed.source, target);
      } catch {
        // The source is on another disk, as when XDG_STATE_HOME has changed since the worktree was made.
        if (existsSync(installed.source))
          await copyTree(installed.source, target, { leaveOut: [], env: this.#repository.env });
      }
    }
  }

  #chosen(keys: string[]): Map<string, Installed> {
    return new Map([...this.#kept, ...keys.flatMap((key) => [...(this.#offers.get(key) ?? [])])]);
  }

  get #listFile(): string {
    return join(this.#store, 'folders.json');
  }
}

/** Changes whenever a folder's files do, apart from its caches. */
function stampFolder(path: string): string {
  const real = realPath(path);
  return [...stampIgnoredFiles(dirname(real), [real]).values()].join();
}

/** An empty folder counts as absent, since a checkout has one for each submodule. */
function hasContent(path: string): boolean {
  const stats = statIfPresent(path);
  return stats !== undefined && (!stats.isDirectory() || readdirSync(path).length > 0);
}
