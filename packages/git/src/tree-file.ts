import { ask, joinEntries, splitEntries, toLatin1 } from './git.js';
import type { Repository } from './repository.js';

/** One file of the project, as git's trees hold it. It is read and replaced without a checkout. */
export class TreeFile {
  readonly #git: Repository['git'];
  readonly #path: string;

  /** `path` is relative to the project. */
  constructor({ git, prefix }: Repository, path: string) {
    this.#git = git;
    this.#path = `${prefix}${path}`;
  }

  /** Returns undefined if the tree or commit has no such file. */
  async read(tree: string): Promise<Buffer | undefined> {
    const name = `${tree}:${this.#path}`;
    const isFile = (await ask(this.#git, ['cat-file', '-t', name])) === 'blob';
    return isFile ? this.#git(['cat-file', 'blob', name]) : undefined;
  }

  /**
   * Returns a tree that differs from `tree` only in this file's content. `tree` must contain the
   * file.
   */
  async write(tree: string, content: Buffer): Promise<string> {
    const blob = await this.#git(['hash-object', '-w', '--stdin'], { input: content });
    return this.#replace(tree, toLatin1(this.#path).split('/'), blob.toString().trim());
  }

  async #replace(tree: string, [name, ...rest]: string[], blob: string): Promise<string> {
    if (name === undefined) return blob;
    const entries = splitEntries(await this.#git(['ls-tree', '--full-tree', '-z', tree]), 'latin1');
    const index = entries.findIndex((entry) => entry.slice(entry.indexOf('\t') + 1) === name);
    const [mode, type, id = ''] = entries[index]?.split(/[ \t]/) ?? [];
    const entry = `${mode} ${type} ${await this.#replace(id, rest, blob)}\t${name}`;
    const input = joinEntries(entries.with(index, entry));
    return (await this.#git(['mktree', '-z', '--missing'], { input })).toString().trim();
  }
}
