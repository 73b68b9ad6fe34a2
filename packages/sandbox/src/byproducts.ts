import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { digestFile, digestText, PRIVATE, writeAtomic } from '@ci/files/internal';
import { FORMAT_VERSION, refuseIfNewer } from '@ci/schema/internal';
import { fileAt, fromLatin1 } from './git.js';

/** The stamp is quick to compare. The digest tells whether a file that was rewritten is still the same. */
type Version = [stamp: string, digest: string | null];

/**
 * The files that a setup command or a check wrote, and that are therefore no part of an agent's work.
 * A file stops being a byproduct when anyone else changes it. Paths are Latin-1, relative to `root`.
 */
export class Byproducts {
  /** Whether the store had a list when it was opened. */
  readonly wasStored: boolean;
  readonly #root: string;
  readonly #file: string;
  readonly #versions: Map<string, Version>;

  constructor(root: string, storeDir: string) {
    this.#root = root;
    this.#file = join(storeDir, 'byproducts.json');
    this.wasStored = existsSync(this.#file);
    const stored = (this.wasStored ? JSON.parse(readFileSync(this.#file, 'utf8')) : {}) as {
      files?: [string, Version][];
    };
    refuseIfNewer(stored, this.#file);
    this.#versions = new Map(stored.files);
  }

  get isEmpty(): boolean {
    return this.#versions.size === 0;
  }

  /** Changes whenever one of the files is recorded with new content. */
  get digest(): string {
    return digestText([...this.#versions].map(([path, [, digest]]) => path + digest).join('\0'));
  }

  has(path: string): boolean {
    const [stamp, digest] = this.#versions.get(path) ?? [];
    if (stamp === undefined) return false;
    return stamp === this.#stampOf(path) || (digest !== null && digest === this.#digestOf(path));
  }

  /** Records the files as they are now. */
  add(paths: string[]): void {
    for (const path of paths) this.#versions.set(path, [this.#stampOf(path), this.#digestOf(path)]);
    this.#save();
  }

  delete(paths: string[]): void {
    for (const path of paths) this.#versions.delete(path);
    this.#save();
  }

  #save(): void {
    const stored = { v: FORMAT_VERSION, files: [...this.#versions] };
    writeAtomic(this.#file, JSON.stringify(stored), PRIVATE, { durable: !!stored.files.length });
  }

  #stampOf(path: string): string {
    try {
      const stats = lstatSync(fileAt(this.#root, path));
      return stats.isDirectory() ? 'folder' : `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
    } catch {
      return 'absent';
    }
  }

  #digestOf(path: string): string | null {
    return digestFile(join(this.#root, fromLatin1(path))) ?? null;
  }
}
