import { type Worktree, WorktreeFiles, type WorktreeFolder } from '@ci/git/internal';
import type { CheckResult } from '@ci/schema';
import type { Command } from '../model/check.js';
import type { Setup } from './setup.js';

interface Parts {
  folder: WorktreeFolder;
  setup: Setup;
  /** The id of the workspace's checkpoints. */
  id: string;
  /** The most worktrees to hold ready. */
  size: number;
  tip: () => string;
  signal: AbortSignal;
}

/** The step that a worktree is for, and the variables for its setup. */
export interface WorktreeRequest {
  key: string;
  command: Command;
  /** The commit to check out. By default it is the branch's tip. */
  base?: string;
}

export interface Prepared {
  files: WorktreeFiles;
  /** How the setup ended, if it did not succeed. */
  failure?: CheckResult | 'interrupted';
}

type Spare = Prepared & { lacksSetup?: boolean };

/**
 * Gives steps their worktrees. It prepares them while agents work, and reuses those of landed
 * steps, since checking out a large repository takes seconds and updating a checkout takes almost
 * no time.
 */
export class WorktreePool {
  readonly #parts: Parts;
  readonly #spares = new Map<string, () => Promise<Spare | undefined>>();
  readonly #taken = new Set<string>();
  readonly #idle: Worktree[] = [];

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Begins to prepare worktrees for these steps. Idle worktrees beyond `stillNeeded` are removed. */
  prepareFor(requests: WorktreeRequest[], stillNeeded: number): void {
    for (const request of requests) {
      const { key } = request;
      if (this.#spares.size >= this.#parts.size) break;
      if (this.#spares.has(key) || this.#taken.has(key)) continue;
      const needed = new AbortController();
      // The error is ignored here. The step will hit it again, and report it, when it needs the worktree.
      const pending = this.#prepareSpare(request, needed.signal).catch(() => undefined);
      this.#spares.set(key, () => {
        needed.abort();
        return pending;
      });
    }
    const surplus = this.#idle.splice(Math.max(0, stillNeeded - this.#spares.size));
    for (const { path } of surplus) this.#parts.folder.remove(path);
  }

  /** A worktree in which the setup has run. */
  async take(request: WorktreeRequest): Promise<Prepared> {
    const pending = this.#spares.get(request.key)?.();
    this.#spares.delete(request.key);
    this.#taken.add(request.key);
    const spare = await pending;
    const isReady = spare && !spare.failure && !spare.lacksSetup;
    if (isReady && (await this.#catchUp(spare.files, request.base))) return spare;
    if (spare) this.release(spare.files.worktree);
    return this.#prepare(request);
  }

  /** A worktree in which no setup has run. */
  async takeBare(
    request: Omit<WorktreeRequest, 'command'>,
    inBackground?: boolean,
  ): Promise<WorktreeFiles> {
    const { worktree, base } = await this.#obtain(request.base, { inBackground });
    const id = `${this.#parts.id}-${request.key}`;
    return WorktreeFiles.open(worktree, { id, base, isNew: true }).catch((error: unknown) => {
      this.#parts.folder.remove(worktree.path);
      throw error;
    });
  }

  /** Takes back a worktree that holds nothing of value. */
  release(worktree: Worktree): void {
    this.#idle.push(worktree);
  }

  /** Call this once the signal has aborted. */
  async close(): Promise<void> {
    for (const spare of await Promise.all([...this.#spares.values()].map((claim) => claim())))
      if (spare) this.release(spare.files.worktree);
    this.#spares.clear();
    for (const { path } of this.#idle.splice(0)) this.#parts.folder.remove(path);
  }

  /** Moves a spare worktree to that commit. Returns false instead if its setup would be outdated there. */
  async #catchUp(files: WorktreeFiles, commit = this.#parts.tip()): Promise<boolean> {
    const { setup } = this.#parts;
    const { worktree, base } = files;
    if (commit === base) return true;
    if (await setup.isOutdated(worktree, base, commit)) return false;
    // A switch would undo what the setup has done to tracked files.
    if (setup.command && (await files.listUnstaged()).known.length > 0) return false;
    await files.switchTo(commit, commit);
    files.markPrepared();
    return true;
  }

  async #prepareSpare(request: WorktreeRequest, needed: AbortSignal): Promise<Spare> {
    if (!this.#parts.setup.builds) return this.#prepare(request, needed);
    return { files: await this.takeBare(request, true), lacksSetup: true };
  }

  /** With `needed`, the worktree is prepared in the background. That signal aborts once a step asks for it. */
  async #prepare(
    { command, ...request }: WorktreeRequest,
    needed?: AbortSignal,
  ): Promise<Prepared> {
    const inBackground = needed && true;
    const { setup, signal } = this.#parts;
    const files = await this.takeBare(request, inBackground);
    const { worktree } = files;
    try {
      const run = (): Promise<CheckResult | undefined> =>
        setup.run(worktree, command, { signal, inBackground });
      const inTurn = inBackground ? () => setup.inBackgroundTurn(run) : run;
      const result = setup.command
        ? await files.trackByproducts(inTurn)
        : { passed: true as const };
      if (needed) await worktree.settleIndex(needed);
      files.markPrepared();
      if (!result) return { files, failure: 'interrupted' };
      return result.passed ? { files } : { files, failure: result };
    } catch (error) {
      this.#parts.folder.remove(worktree.path);
      throw error;
    }
  }

  async #obtain(
    wanted: string | undefined,
    options: {
      inBackground?: boolean;
    },
  ): Promise<{ worktree: Worktree; base: string }> {
    const { folder, tip } = this.#parts;
    let base = wanted ?? tip();
    const used = this.#idle.pop();
    if (used) {
      try {
        await used.reset(base);
        return { worktree: used, base };
      } catch {
        // The worktree's last agent left it in a state that git cannot clean up.
        folder.remove(used.path);
      }
    }
    const latest = (): string => {
      base = wanted ?? tip();
      return base;
    };
    const worktree = await folder.create('work', latest, options);
    return { worktree, base };
  }
}
