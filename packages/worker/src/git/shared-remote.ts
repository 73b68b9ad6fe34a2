import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { digestText } from '@ci/files';
import { FETCH, type Git, gitIn } from '@ci/git/internal';
import { IterateError, toIterateError } from '@ci/schema';
import { batched } from './batch.js';

/** A commit under a hidden ref. */
export interface Pushed {
  ref: string;
  commit: string;
}

interface Parts {
  /** A folder of the repository. */
  root: string;
  env: NodeJS.ProcessEnv;
  /** Once this signal aborts, failed commands are no longer retried. */
  signal: AbortSignal;
  onNotice(this: void, message: string): void;
}

const RETRY_FOR_MS = 5 * 60_000;
const MAX_PAUSE_MS = 10_000;
const TIMEOUT_MS = 30 * 60_000;

const PUSH = [
  'push',
  '--quiet',
  '--force',
  '--no-follow-tags',
  '--no-signed',
  '--recurse-submodules=no',
];

/** The git remote through which a coordinator and its workers pass files. */
export class SharedRemote {
  readonly url: string;
  /** A name that is the same for every form of the remote's URL, such as SSH and HTTPS. */
  readonly name: string;
  readonly id: string;
  readonly #git: Git;
  readonly #parts: Parts;
  readonly #pendingDeletions = new Set<string>();

  constructor(url: string, parts: Parts) {
    this.url = url;
    this.name = nameOf(url);
    this.id = idOf(url);
    this.#git = gitIn(parts.root, parts.env, { GIT_TERMINAL_PROMPT: '0' });
    this.#parts = parts;
  }

  readonly push = batched<Pushed>((all) =>
    this.#withRetries(async () => {
      const deletions = [...this.#pendingDeletions].map((ref) => `:${ref}`);
      this.#pendingDeletions.clear();
      await this.#run(PUSH, [...all.map(({ ref, commit }) => `${commit}:${ref}`), ...deletions]);
    }),
  );

  readonly #fetchTogether = batched<string>((refs) => this.#run(FETCH, refs).then(() => {}));

  /**
   * Fetches a ref together with others. One missing ref fails the whole batch, so after a failure
   * each ref is fetched alone.
   */
  async fetch(ref: string, isWanted = (): boolean => true): Promise<void> {
    await this.#fetchTogether(ref).catch(() =>
      this.#withRetries(async () => {
        if (isWanted()) await this.#run(FETCH, [ref]);
      }),
    );
  }

  /**
   * Pushes without batching or retries.
   * @throws IterateError if the remote cannot be written.
   */
  async pushOnce({ ref, commit }: Pushed, ...flags: string[]): Promise<void> {
    await this.#run([...PUSH, ...flags], [`${commit}:${ref}`]);
  }

  async list(folder: string): Promise<string[]> {
    const listing = await this.#run(['ls-remote'], [`${folder}/*`]);
    return listing.split('\n').flatMap((line) => line.split('\t')[1] ?? []);
  }

  /** Marks refs to be deleted with the next push. */
  deleteLater(refs: string[]): void {
    for (const ref of refs) this.#pendingDeletions.add(ref);
  }

  async delete(refs: string[]): Promise<void> {
    if (refs.length > 0)
      await this.#run(
        PUSH,
        refs.map((ref) => `:${ref}`),
      );
  }

  async #run(command: string[], refs: string[]): Promise<string> {
    try {
      const options = { signal: AbortSignal.timeout(TIMEOUT_MS) };
      return (await this.#git([...command, '--', this.url, ...refs], options)).toString();
    } catch (cause) {
      throw new IterateError(
        'NO_REMOTE',
        `The remote ${this.name} cannot be used: ${toIterateError(cause).message}`,
        {
          hint: 'Check that git can fetch from it and push to it with no prompt, on every machine.',
          cause,
        },
      );
    }
  }

  async #withRetries(call: () => Promise<void>): Promise<void> {
    const { signal, onNotice } = this.#parts;
    const began = Date.now();
    for (let pauseMs = 250; ; pauseMs = Math.min(2 * pauseMs, MAX_PAUSE_MS)) {
      try {
        return await call();
      } catch (error) {
        if (signal.aborted || Date.now() - began > RETRY_FOR_MS) throw error;
        if (pauseMs === 1000)
          onNotice(`${toIterateError(error).message}. It is tried for five minutes.`);
        await sleep(pauseMs, undefined, { signal }).catch(() => undefined);
      }
    }
  }
}

/**
 * Resolves a URL, a path, or the name of a remote in the repository at `root` to the remote's URL.
 * @throws IterateError if `given` holds credentials, which the journal would keep.
 */
export async function resolveRemote(
  given: string,
  root: string,
  env: NodeJS.ProcessEnv,
): Promise<string> {
  if (/^\w+:\/\/[^/]*:[^/]*@|^https?:\/\/[^/]*@/.test(given))
    throw new IterateError('INVALID_OPTION', '--remote holds credentials', {
      hint: "Leave them to git's credential helper, or give the name of a remote that has them.",
    });
  const answer = await gitIn(root, env)(['ls-remote', '--get-url', '--', given]);
  const url = answer.toString().trim();
  return /^[^/]+:/.test(url) ? url : resolve(root, url);
}

export function idOf(url: string): string {
  return digestText(nameOf(url)).slice(0, 12);
}

function nameOf(url: string): string {
  return url
    .replace(/^\w+:\/\/([^/]*@)?([^/:]*)(:\d+)?/, '$2')
    .replace(/^([^/]*@)?([^/:]+):\/?/, '$2/')
    .replace(/(\/?\.git)?\/*$/, '');
}
