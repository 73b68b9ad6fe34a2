import { spawnSync } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import { lstatSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { digestFile, statIfPresent } from '@ci/files';
import { fileAt, fromLatin1, toLatin1 } from './git.js';
import { type Differences, Worktree } from './worktree.js';

const MANY_FILES = 1000;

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
  #count = 0;
  /** A file that is older than any change since the files were last seen to be right. */
  readonly #marker: string;

  constructor(worktree: Worktree, { modified, extra }: Differences, submodules: string[] = []) {
    const inner = submodules.map((path) => toLatin1(relative(worktree.path, path)));
    this.#worktree = worktree;
    this.edited = new Map(modified.map((path) => [path, this.#digestOf(path)]));
    this.#extra = new Set([...extra, ...inner]);
    this.#marker = join(worktree.gitDir, `savepoint-${randomUUID()}`);
    this.#digest = this.#walk((_file, bornMs) => {
      this.#count += 1;
      this.#newestMs = Math.max(this.#newestMs, bornMs);
      return true;
    });
    this.#mark();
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
    if ([...this.edited].some(([path, it]) => it !== this.#digestOf(path))) return false;
    if (this.#isUntouched()) return true;
    const digest = this.#walk((file, bornMs) => {
      if (bornMs > this.#newestMs) rmSync(file, { recursive: true });
      return bornMs <= this.#newestMs;
    });
    if (digest === this.#digest) this.#mark();
    return digest === this.#digest;
  }

  #mark(): void {
    if (this.#count > MANY_FILES) writeFileSync(this.#marker, String(Date.now()));
  }

  /**
   * Whether no uncommitted file has changed since the marker was written. It asks `find`, which is
   * four times as quick as a walk. It is false with no marker, or on a disk that keeps only whole seconds.
   */
  #isUntouched(): boolean {
    if ((statIfPresent(this.#marker)?.mtimeMs ?? 0) % 1000 === 0) return false;
    const paths = [...this.#extra].map((it) => `./${fromLatin1(it)}`);
    const options = { cwd: this.#worktree.path, env: { PATH: '/usr/bin:/bin' } };
    const { status, stdout } = spawnSync(
      'find',
      [...paths, '-cnewer', this.#marker, '-print', '-quit'],
      options,
    );
    return status === 0 && stdout.length === 0;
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
