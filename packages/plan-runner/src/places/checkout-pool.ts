import type { WorktreeFolder } from '@ci/git/internal';
import type { Command } from '../model/check.js';
import type { CheckRunner, CheckTask } from '../model/check-runner.js';
import { type CheckoutParts, CleanCheckout } from './clean-checkout.js';

interface Parts extends CheckoutParts {
  folder: WorktreeFolder;
  signal: AbortSignal;
}

/** The run's clean checkouts. Each runs one list at a time. */
export class CheckoutPool {
  readonly #parts: Parts;
  readonly #idle: CleanCheckout[] = [];
  /** One promise for each checkout that is being made in advance. */
  readonly #warming = new Set<Promise<void>>();
  /**
   * Wakes the checks that wait for a checkout, whether one made in advance or one that another
   * check returns.
   */
  readonly #waiting: (() => void)[] = [];

  #count = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /**
   * Begins to make checkouts until there are `count`. If `context` is given, the setup runs in them
   * with its variables.
   */
  warmUp(count: number, context?: Command): void {
    for (; this.#count < count; this.#count += 1) {
      const warming: Promise<void> = this.#warm(context)
        .catch(() => undefined)
        .then((checkout) => {
          this.#warming.delete(warming);
          this.#offer(checkout);
        });
      this.#warming.add(warming);
    }
  }

  /** Call this only in a check's turn, which is what limits the number of checkouts. */
  readonly run: CheckRunner = async (task, io) => {
    const checkout = await this.#obtain(task);
    try {
      const outcome = await checkout?.run(task, io);
      this.#offer(checkout);
      return outcome;
    } catch (error) {
      if (checkout) this.#parts.folder.remove(checkout.worktree.path);
      throw error;
    }
  };

  /**
   * Lends a checkout for each task, beyond `--check-jobs` if need be. Call this only while no check is under way.
   * Returns undefined if the run stops first.
   */
  async lend<Result>(
    tasks: CheckTask[],
    body: (runners: CheckRunner[]) => Promise<Result>,
  ): Promise<Result | undefined> {
    await Promise.all(this.#warming);
    const lent: (CleanCheckout | undefined)[] = [];
    try {
      // The last task's tree has just been checked, so it is the first to choose.
      for (const task of tasks.toReversed()) lent.unshift(await this.#obtain(task));
      return lent.every((it) => it !== undefined)
        ? await body(lent.map(({ run }) => run))
        : undefined;
    } finally {
      for (const checkout of lent.toReversed()) this.#offer(checkout);
    }
  }

  /** Call this once no check is under way, and the signal has aborted. */
  async close(): Promise<void> {
    await Promise.all(this.#warming);
    for (const { worktree } of this.#idle.splice(0)) this.#parts.folder.remove(worktree.path);
  }

  /**
   * Adds a checkout to the idle ones. It is undefined if it could not be made, and a waiting check
   * then makes its own.
   */
  #offer(checkout: CleanCheckout | undefined): void {
    if (checkout) this.#idle.push(checkout);
    for (const wake of this.#waiting.splice(0)) wake();
  }

  /** Takes an idle checkout or makes a new one. Returns undefined if the run stops first. */
  async #obtain(task: CheckTask): Promise<CleanCheckout | undefined> {
    const { folder, tip, signal } = this.#parts;
    while (this.#idle.length === 0 && this.#warming.size > this.#waiting.length)
      await new Promise<void>((wake) => this.#waiting.push(wake));
    const fitness = this.#idle.map((checkout) => checkout.fitnessFor(task));
    const [idle] = this.#idle.splice(fitness.indexOf(Math.max(...fitness)), 1);
    if (idle) return idle;
    this.#count += 1;
    try {
      return new CleanCheckout(await folder.create('check', tip), this.#parts);
    } catch (error) {
      if (signal.aborted) return undefined;
      throw error;
    }
  }

  async #warm(context: Command | undefined): Promise<CleanCheckout> {
    const { folder, tip, setup, signal } = this.#parts;
    const worktree = await folder.create('check', tip, { inBackground: true });
    const checkout = new CleanCheckout(worktree, this.#parts);
    await worktree.settleIndex().catch(() => undefined);
    if (!context || !setup.command || setup.builds) return checkout;
    await setup
      .inBackgroundTurn(async () => {
        const subject = { tree: await worktree.treeOf(tip()), installers: [] };
        if (!signal.aborted) await checkout.setUp(subject, context, signal);
      })
      .catch(() => undefined);
    return checkout;
  }
}
