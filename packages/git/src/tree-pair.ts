import { randomUUID } from 'node:crypto';
import { join, posix } from 'node:path';
import { fromLatin1, type Git, joinEntries } from './git.js';
import { toProjectPath } from './project-path.js';
import { parseRawDiff, type RawChange, toIndexEntry } from './raw-diff.js';

/** Where trees are read and made. */
interface Store {
  /** Git at the top of a checkout. */
  git: Git;
  /** A folder for scratch files. */
  scratchDir: string;
  /** The project's folder within the repository. */
  prefix: string;
}

/** One path at which the trees differ. `name` is relative to the project, and `path` is Latin-1, from the top. */
type Entry = RawChange & { name: string };

/** Prints the tree $1 with the index entries on stdin. $2 is a scratch index. */
const WRITE_TREE = `
  export GIT_INDEX_FILE="$2"
  trap 'rm -f "$GIT_INDEX_FILE"' EXIT
  git read-tree "$1"
  git update-index -z --index-info
  git write-tree
`;

/** An old and a new tree, from which mixtures are made. It touches no file. Paths are relative to the project. */
export class TreePair {
  readonly #store: Store;
  readonly #from: string;
  readonly #to: string;
  #entries: Promise<Entry[]> | undefined;

  /** `from` is a commit or a tree, and `to` is a tree. */
  constructor(store: Store, { from, to }: { from: string; to: string }) {
    this.#store = store;
    this.#from = from;
    this.#to = to;
  }

  async listChanged(): Promise<string[]> {
    return (await this.#list()).map(({ name }) => name);
  }

  /** A file's text in one of the trees, or undefined if that tree does not hold it. */
  async read(side: 'old' | 'new', name: string): Promise<string | undefined> {
    const { git, prefix } = this.#store;
    const object = `${side === 'old' ? this.#from : this.#to}:${posix.join(prefix, name)}`;
    return (await git(['cat-file', '--filters', object]).catch(() => undefined))?.toString();
  }

  /** The new tree, with the `undone` files as the old tree has them, and with another text in one changed file. */
  async mix({
    undone,
    mutated,
  }: {
    undone: string[] | 'all';
    mutated?: { path: string; text: string };
  }): Promise<string> {
    const { git, scratchDir } = this.#store;
    if (undone === 'all')
      return (await git(['rev-parse', `${this.#from}^{tree}`])).toString().trim();
    if (undone.length === 0 && !mutated) return this.#to;
    const isUndone = new Set(undone);
    const entries: string[] = [];
    for (const entry of await this.#list()) {
      const { name, path, after = '' } = entry;
      if (isUndone.has(name)) entries.push(toIndexEntry(entry, 'before'));
      else if (name === mutated?.path) {
        const input = Buffer.from(mutated.text);
        const id = await git(['hash-object', '-w', '--stdin', '--path', fromLatin1(path)], {
          input,
        });
        entries.push(`${after.split(' ')[0]} ${id.toString().trim()}\t${path}`);
      }
    }
    // Removals come first, since a file may have to take the place of a folder.
    const input = joinEntries(entries.sort());
    const index = join(scratchDir, `mixed-index-${randomUUID()}`);
    return (await git([this.#to, index], { script: WRITE_TREE, input })).toString().trim();
  }

  #list(): Promise<Entry[]> {
    const { git, prefix } = this.#store;
    this.#entries ??= git(['diff-tree', '-r', '--raw', '-z', this.#from, this.#to]).then((output) =>
      parseRawDiff(output).map((it) => ({
        ...it,
        name: toProjectPath(prefix, fromLatin1(it.path)),
      })),
    );
    return this.#entries;
  }
}
