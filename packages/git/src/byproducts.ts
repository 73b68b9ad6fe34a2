import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync, readFileSync, type Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import { digestFile, digestText, PRIVATE, writeAtomic } from '@ci/files';
import { FORMAT_VERSION, refuseIfNewer } from '@ci/schema';
import { fileAt, fromLatin1 } from './git.js';

/**
 * The stamp is quick to compare. The digest keeps a file a byproduct when it is rewritten with the
 * same content.
 */
type Version = [stamp: string, digest: string | null];

interface Stored {
  files?: [string, Version][];
  /** Ignored folders that a command made, and the times at which commands ran. */
  folders?: string[];
  times?: [from: number, to: number][];
}

/**
 * The files that a setup command or a check wrote, and that are therefore no part of an agent's work.
 * A file stops being a byproduct when anyone else writes it. Paths are Latin-1, relative to `root`.
 */
export class Byproducts {
  /** Whether the store had a list when it was opened. */
  readonly wasStored: boolean;
  readonly #root: string;
  readonly #env: NodeJS.ProcessEnv;
  readonly #file: string;
  readonly #versions: Map<string, Version>;
  readonly #folders: Set<string>;
  readonly #times: NonNullable<Stored['times']>;

  constructor(root: string, storeDir: string, env: NodeJS.ProcessEnv) {
    this.#root = root;
    this.#env = env;
    this.#file = join(storeDir, 'byproducts.json');
    this.wasStored = existsSync(this.#file);
    const stored = (this.wasStored ? JSON.parse(readFileSync(this.#file, 'utf8')) : {}) as Stored;
    refuseIfNewer(stored, this.#file);
    this.#versions = new Map(stored.files);
    this.#folders = new Set(stored.folders);
    this.#times = stored.times ?? [];
  }

  get isEmpty(): boolean {
    return this.#versions.size + this.#folders.size === 0;
  }

  /** A digest of the list, which changes whenever one of the files is recorded again. */
  get digest(): string {
    return digestText(JSON.stringify([...this.#versions]));
  }

  /** The files that were recorded with a content digest. They may no longer be byproducts. */
  get knownByContent(): string[] {
    return [...this.#versions].flatMap(([path, [, digest]]) => (digest === null ? [] : path));
  }

  has(path: string): boolean {
    const [stamp, digest] = this.#versions.get(path) ?? [];
    if (stamp === undefined) return this.#isInFolder(path);
    return stamp === this.#stampOf(path) || (digest !== null && digest === this.#digestOf(path));
  }

  /** Whether the file was ever recorded, even if it has changed since. */
  had(path: string): boolean {
    return this.#versions.has(path);
  }

  /**
   * Records the files as they are now. With `byContent`, a file stays a byproduct even if it is
   * moved away and back, or stashed.
   */
  add(paths: string[], { byContent = false } = {}): void {
    for (const path of paths) {
      const isByContent = byContent || typeof this.#versions.get(path)?.[1] === 'string';
      this.#versions.set(path, [this.#stampOf(path), isByContent ? this.#digestOf(path) : null]);
    }
    this.#save();
  }

  /** Records folders that are too large to list. A file in any of them counts if it was written while a command ran. */
  addFolders(paths: string[], time: [from: number, to: number]): void {
    for (const path of paths) this.#folders.add(path);
    if (this.#folders.size > 0) this.#times.push(time);
  }

  delete(paths: string[]): void {
    for (const path of paths) this.#versions.delete(path);
    this.#save();
  }

  #isInFolder(path: string): boolean {
    if (this.#folders.size === 0) return false;
    let above = dirname(path);
    while (above !== '.' && !this.#folders.has(above)) above = dirname(above);
    const written = above === '.' ? undefined : this.#statOf(path)?.ctimeMs;
    return (
      written !== undefined && this.#times.some(([from, to]) => from <= written && written <= to)
    );
  }

  #save(): void {
    const files = [...this.#versions];
    const stored = { v: FORMAT_VERSION, files, folders: [...this.#folders], times: this.#times };
    writeAtomic(this.#file, JSON.stringify(stored), PRIVATE, { durable: !this.isEmpty });
  }

  #stampOf(path: string): string {
    const stats = this.#statOf(path);
    if (!stats?.isDirectory())
      return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : 'absent';
    // A recorded folder is a submodule, and its version is the commit that it has checked out.
    const gitDir = `--git-dir=${join(this.#root, fromLatin1(path), '.git')}`;
    return `at ${spawnSync('git', [gitDir, 'rev-parse', 'HEAD'], { env: this.#env, encoding: 'utf8' }).stdout}`;
  }

  #statOf(path: string): Stats | undefined {
    try {
      return lstatSync(fileAt(this.#root, path));
    } catch {
      return undefined;
    }
  }

  #digestOf(path: string): string | null {
    return digestFile(join(this.#root, fromLatin1(path))) ?? null;
  }
}
