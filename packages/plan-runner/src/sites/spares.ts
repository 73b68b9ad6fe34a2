import type { Checkpoints, Worktree } from '@ci/sandbox/internal';
import { isSettled } from '@ci/status/internal';
import type { Run } from '../engine/run.js';

/** A new worktree, at the commit that was the branch's when it was made. */
export interface Spare {
  worktree: Worktree;
  checkpoints: Checkpoints;
  commit: string;
}

/**
 * Makes worktrees ahead of need, while agents work. Checking out a large repository takes seconds,
 * and bringing a checkout up to date takes next to none.
 */
export class Spares {
  readonly #make: (key: string) => Promise<Spare>;
  readonly #made = new Map<string, Promise<Spare | undefined>>();
  readonly #taken = new Set<string>();
  #queue: Promise<unknown> = Promise.resolve();
  #isClosed = false;

  constructor(make: (key: string) => Promise<Spare>) {
    this.#make = make;
  }

  /** The step's spare, or a worktree that is made now. */
  async take(key: string): Promise<Spare> {
    const made = this.#made.get(key);
    this.#made.delete(key);
    this.#taken.add(key);
    return (await made) ?? this.#make(key);
  }

  /** Stocks up for the steps that wait only for those under way, one at a time and for one round. */
  stockUp(run: Run): void {
    const { state, settings, job } = run;
    const passed = new Set([...state.steps.filter(isSettled), ...run.underWay].map(({ id }) => id));
    const next = job.steps.filter(
      ({ id, key, dependsOn }) =>
        !passed.has(id) && !state.worktrees[key] && dependsOn.every((it) => passed.has(it)),
    );
    for (const { key } of next.slice(0, settings.parallel)) {
      this.#queue = this.#queue.then(() => {
        const isWanted = !this.#isClosed && !this.#taken.has(key) && !this.#made.has(key);
        if (!isWanted || this.#made.size >= settings.parallel) return undefined;
        // A fault is met again, and reported, when the step itself needs the worktree.
        const spare = this.#make(key).catch(() => undefined);
        this.#made.set(key, spare);
        return spare;
      });
    }
  }

  /** Makes no more, and gives the keys of those that were never taken. */
  async close(): Promise<string[]> {
    this.#isClosed = true;
    await this.#queue;
    return [...this.#made.keys()];
  }
}
