import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { listFolder, readJson, statIfPresent, writeJson } from '@ci/files/internal';
import {
  copyTree,
  isDependencyFolder,
  relocateDependencies,
  removeLargeTree,
  type Worktree,
} from '@ci/sandbox/internal';
import { FORMAT_VERSION, listSome, refuseIfNewer } from '@ci/schema/internal';
import pLimit from 'p-limit';

/** A dependency folder: where it is now, and the top of the worktree in which it was installed. */
interface Installed {
  source: string;
  installedIn: string;
}

/**
 * With no setup command, agents install dependencies themselves, and a clean checkout would lack them.
 * So the well-known folders are copied over, and those of landed steps are kept for later proofs.
 * Each is known by its path from the top of the repository, and the newest at a path wins.
 */
export class Dependencies {
  readonly #store: string;
  readonly #env: NodeJS.ProcessEnv;
  readonly #notice: (message: string) => void;
  readonly #kept: Map<string, Installed>;
  readonly #offers = new Map<string, Map<string, Installed>>();
  /** A folder must not be moved while it is being copied. */
  readonly #inTurn = pLimit(1);
  #version = 0;

  constructor(folder: string, env: NodeJS.ProcessEnv, notice: (message: string) => void) {
    this.#store = join(folder, 'dependencies');
    this.#env = env;
    this.#notice = notice;
    const stored = readJson(this.#listFile) as { folders?: [string, Installed][] } | undefined;
    refuseIfNewer(stored, this.#listFile);
    this.#kept = new Map(stored?.folders);
  }

  /** Notes what a step's worktree has installed. `ignored` is what git ignores there, by absolute path. */
  async offer(key: string, worktree: Worktree, ignored: string[]): Promise<void> {
    const submodules = (await worktree.listSubmodules()).filter((it) => listFolder(it).length > 0);
    const found = [...ignored.filter(isDependencyFolder), ...submodules];
    if (found.length === 0 && !this.#offers.has(key)) return;
    const installedIn = worktree.path;
    const entries = found.map(
      (source) => [relative(installedIn, source), { source, installedIn }] as const,
    );
    this.#offers.set(key, new Map(entries));
    this.#version += 1;
  }

  /** Differs whenever {@link copyTo} would copy something else. */
  stampOf(keys: string[]): string {
    const sources = [...this.#chosen(keys).values()].map(({ source }) => source);
    return sources.length > 0 ? JSON.stringify([this.#version, sources]) : '';
  }

  /** Copies the kept folders, and over them those of these steps, into a checkout. Gives their paths. */
  copyTo(top: string, keys: string[]): Promise<string[]> {
    return this.#inTurn(async () => {
      const copied: string[] = [];
      for (const [path, { source, installedIn }] of this.#chosen(keys)) {
        const target = join(top, path);
        const present = statIfPresent(target);
        const isCommitted = present && !(present.isDirectory() && listFolder(target).length === 0);
        if (isCommitted || !existsSync(source)) continue;
        await copyTree(source, target, { leaveOut: [join(source, '.git')], env: this.#env });
        relocateDependencies(target, installedIn, top);
        copied.push(path);
      }
      if (copied.length > 0)
        this.#notice(
          `There is no --setup, so ${listSome(copied, 5)} was carried over to the clean checkout as an agent installed it. Give --setup to have the checks proven on a fresh install.`,
        );
      return copied;
    });
  }

  /** Moves a landed step's folders out of its worktree. */
  keep(key: string): Promise<void> {
    return this.#inTurn(async () => {
      const offered = this.#offers.get(key);
      this.#offers.delete(key);
      for (const [path, { source, installedIn }] of offered ?? []) {
        const target = join(this.#store, 'files', path);
        await removeLargeTree(target);
        mkdirSync(dirname(target), { recursive: true });
        this.#kept.set(path, { source: target, installedIn });
        writeJson(this.#listFile, { v: FORMAT_VERSION, folders: [...this.#kept] });
        try {
          renameSync(source, target);
        } catch {
          // It is on another disk, as when XDG_STATE_HOME has changed since the worktree was made.
          if (existsSync(source)) await copyTree(source, target, { leaveOut: [], env: this.#env });
        }
        this.#version += 1;
      }
    });
  }

  #chosen(keys: string[]): Map<string, Installed> {
    return new Map([...this.#kept, ...keys.flatMap((key) => [...(this.#offers.get(key) ?? [])])]);
  }

  get #listFile(): string {
    return join(this.#store, 'folders.json');
  }
}
