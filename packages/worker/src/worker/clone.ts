import { join } from 'node:path';
import { type Lock, makeFolder, makePrivateFolder, tryLock } from '@ci/files';
import { stateFolders } from '@ci/files/internal';
import { ask, gitIn, openRepository, type Repository } from '@ci/git/internal';
import { idOf, SharedRemote } from '../git/shared-remote.js';
import type { Order } from '../protocol/order.js';

interface Parts {
  home: string;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  onNotice(this: void, message: string): void;
}

/** Makes a repository whose origin is $1. If $2 names an object format, a repository of another format is replaced. */
const INIT = `
  [ -z "$2" ] || [ "$(git rev-parse --show-object-format)" = "$2" ] || rm -rf .git
  git init --quiet \${2:+--object-format="$2"}
  git config remote.origin.url "$1"
`;

/**
 * A worker's folder, with its copy of the repository. The folder is kept for the next worker of
 * that remote on this machine.
 */
export class Clone {
  readonly folder: string;
  readonly root: string;
  /** Has a folder for each run, with copies of the files that its agents made and that git ignores. */
  readonly ignoredDir: string;
  readonly remote: SharedRemote;
  readonly #env: NodeJS.ProcessEnv;
  readonly #lock: Lock;
  #repository: Repository | undefined;
  #base = '';
  #formatted: Promise<unknown> | undefined;
  #moved: Promise<unknown> = Promise.resolve();

  /** @throws IterateError if the remote cannot be read. */
  static async open(url: string, parts: Parts): Promise<Clone> {
    const [all] = stateFolders('workers', parts.home, parts.env);
    makePrivateFolder(all);
    for (let number = 1; ; number++) {
      const folder = join(all, `${idOf(url)}-${number}`);
      makeFolder(join(folder, 'repository'));
      const lock = tryLock(join(folder, 'lock'));
      if ('heldBy' in lock) continue;
      const clone = new Clone(url, folder, lock, parts);
      try {
        await gitIn(clone.root, parts.env)([url], { script: INIT });
        await clone.remote.list('refs/claude-iterate/none');
        return clone;
      } catch (error) {
        lock.release();
        throw error;
      }
    }
  }

  private constructor(url: string, folder: string, lock: Lock, parts: Parts) {
    this.folder = folder;
    this.root = join(folder, 'repository');
    this.ignoredDir = join(folder, 'ignored');
    this.remote = new SharedRemote(url, { ...parts, root: this.root });
    this.#env = parts.env;
    this.#lock = lock;
  }

  /** Brings in a job's files. */
  async fetch({ parcel, base, run }: Order, signal: AbortSignal): Promise<Repository | undefined> {
    // The remote may be empty until the first job, so the job's base tells the object format.
    const format = base.length > 40 ? 'sha256' : 'sha1';
    this.#formatted ??= gitIn(this.root, this.#env)([this.remote.url, format], { script: INIT });
    await this.#formatted;
    await this.remote.fetch(parcel.ref, () => !signal.aborted);
    if (signal.aborted) return undefined;
    // With HEAD pointing at the base, the next fetch brings only what is new.
    if (base !== this.#base)
      this.#moved = this.#moved.then(() =>
        ask(gitIn(this.root, this.#env), ['update-ref', 'HEAD', base]),
      );
    this.#base = base;
    await this.#moved;
    this.#repository ??= await openRepository(this.root, this.#env);
    return { ...this.#repository, prefix: run.prefix };
  }

  close(): void {
    this.#lock.release();
  }
}
