import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { digestFile } from '@ci/files';
import { fileAt, fromLatin1, toLatin1 } from './git.js';
import { type Differences, Worktree } from './worktree.js';

/**
 * A state that a checkout can go back to: its edits to committed files, and its other files. Those
 * may be a hundred thousand, so only their digest is kept. Paths are Latin-1, from the top.
 */
export class Savepoint {
  /** The digests of the committed files that were edited. */
  readonly edited: ReadonlyMap<string, string | undefined>;
  readonly #worktree: Worktree;
  readonly #extra: Set<string>;
  readonly #digest: string;
  /** When the newest of the files was made, by the file system's clock. */
  #newestMs = 0;

  constructor(worktree: Worktree, { modified, extra }: Differences, submodules: string[] = []) {
    const inner = submodules.map((path) => toLatin1(relative(worktree.path, path)));
    this.#worktree = worktree;
    this.edited = new Map(modified.map((path) => [path, this.#digestOf(path)]));
    this.#extra = new Set([...extra, ...inner]);
    this.#digest = this.#walk((_file, bornMs) => {
      this.#newestMs = Math.max(this.#newestMs, bornMs);
      return true;
    });
  }

  /** The committed files that have been changed since. */
  findEdits({ modified }: Differences): string[] {
    return modified.filter(
      (it) => !this.edited.has(it) || this.edited.get(it) !== this.#digestOf(it),
    );
  }

  /**
   * Removes what has been made since, and restores the committed files from `tree`. Returns whether
   * that was all, which it is not if a file that the savepoint had has been changed or deleted.
   */
  async restore(tree: string, now: Differences): Promise<boolean> {
    await this.#worktree.remove(now.extra.filter((path) => !this.#extra.has(path)));
    await this.#worktree.restore(
      tree,
      now.modified.filter((path) => !this.edited.has(path)),
    );
    const digest = this.#walk((file, bornMs) => {
      if (bornMs > this.#newestMs) rmSync(file, { recursive: true });
      return bornMs <= this.#newestMs;
    });
    return (
      digest === this.#digest && [...this.edited].every(([path, it]) => it === this.#digestOf(path))
    );
  }

  /** A digest of the uncommitted files' names, sizes and times. It leaves out what `keeps` refuses. */
  #walk(keeps: (file: Buffer, bornMs: number) => boolean): string {
    const hash = createHash('sha256');
    const visit = (path: string): void => {
      const file = fileAt(this.#worktree.path, path);
      const stats = lstatSync(file);
      if (!keeps(file, stats.birthtimeMs)) return;
      hash.update(`${path} ${stats.mode}\0`);
      if (!stats.isDirectory()) hash.update(`${stats.ino} ${stats.size} ${stats.mtimeMs}\0`);
      else for (const name of readdirSync(file, 'latin1')) visit(`${path}/${name}`);
    };
    try {
      for (const path of this.#extra) visit(path);
    } catch {
      // What is gone or cannot be read may have changed, so this digest equals no other.
      return String(Math.random());
    }
    return hash.digest('hex');
  }

  #digestOf(path: string): string | undefined {
    return digestFile(join(this.#worktree.path, fromLatin1(path)));
  }
}
