import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { statIfPresent } from '@ci/files';

const PREFIX = '.trash-';
const REMOVE = 'rm -rf "$1" || { chmod -R u+rwX "$1"; rm -rf "$1"; }';

/** How long `close` waits. This is enough for a small repository, and too short to be noticed. */
const CLOSE_WAIT_MS = 250;
const ABANDONED_MS = 10 * 60_000;

/** Deletes folders without making anyone wait, since deleting a large checkout takes many seconds. */
export class Trash {
  readonly #removals = new Set<Promise<unknown>>();

  /** Moves a folder to a hidden name in `parent`, which must be on the same disk, and begins to delete it there. */
  discard(path: string, parent: string): void {
    if (!existsSync(path)) return;
    const bin = mkdtempSync(join(parent, PREFIX));
    renameSync(path, join(bin, 'files'));
    this.#remove(bin);
  }

  /** Begins to delete what an interrupted removal left in `parent`, for example after a shutdown. */
  sweep(parent: string): void {
    for (const name of existsSync(parent) ? readdirSync(parent) : []) {
      const isAbandoned =
        (statIfPresent(join(parent, name))?.mtimeMs ?? Date.now()) < Date.now() - ABANDONED_MS;
      if (name.startsWith(PREFIX) && isAbandoned) this.#remove(join(parent, name));
    }
  }

  /**
   * Waits briefly for the removals. A slower removal continues by itself, even after this process
   * exits.
   */
  async close(): Promise<void> {
    const waiting = new AbortController();
    const timeout = sleep(CLOSE_WAIT_MS, undefined, { signal: waiting.signal }).catch(
      () => undefined,
    );
    await Promise.race([Promise.all(this.#removals), timeout]);
    waiting.abort();
  }

  #remove(path: string): void {
    const options = {
      cwd: '/',
      env: { PATH: '/usr/bin:/bin' },
      detached: true,
      stdio: 'ignore',
    } as const;
    const child = spawn('/bin/sh', ['-c', REMOVE, 'sh', path], options);
    child.unref();
    const removal: Promise<unknown> = once(child, 'exit')
      .catch(() => undefined)
      .finally(() => this.#removals.delete(removal));
    this.#removals.add(removal);
  }
}
