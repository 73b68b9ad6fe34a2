import type { Check, Command } from '../model/check.js';
import { type CheckoutParts, CleanCheckout, type Subject } from './clean-checkout.js';
import type { WorktreeFolder } from './worktree-folder.js';

interface Parts extends CheckoutParts {
  folder: WorktreeFolder;
  signal: AbortSignal;
}

/** The run's clean checkouts. There are never more than `--check-jobs`, and each runs one check at a time. */
export class CheckoutPool {
  readonly #parts: Parts;
  readonly #idle: CleanCheckout[] = [];
  /** Those that are being made ahead of need, oldest first. One that fails gives undefined. */
  readonly #warming: Promise<CleanCheckout | undefined>[] = [];
  #count = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Begins to make checkouts until there are that many. With `forWhom`, the setup runs in them too. */
  warmUp(count: number, forWhom?: Command): void {
    for (; this.#count < count; this.#count += 1) {
      const warming: Promise<CleanCheckout | undefined> = this.#warm(forWhom)
        .catch(() => undefined)
        .then((checkout) => {
          const index = this.#warming.indexOf(warming);
          // A check has claimed it meanwhile.
          if (index < 0) return checkout;
          void this.#warming.splice(index, 1);
          if (checkout) this.#idle.push(checkout);
          return undefined;
        });
      this.#warming.push(warming);
    }
  }

  /** Lends the checkout that suits the check best, once it is the check's turn. Gives undefined if the signal aborts first. */
  use<Result>(
    { subject, check, signal }: { subject: Subject; check: Check; signal: AbortSignal },
    body: (checkout: CleanCheckout) => Promise<Result>,
  ): Promise<Result | undefined> {
    return this.#parts.shell.inCheckTurn(async () => {
      if (signal.aborted) return undefined;
      const checkout = this.#takeIdle(subject, check) ?? (await this.#obtain());
      if (!checkout) return undefined;
      try {
        const result = await body(checkout);
        this.#idle.push(checkout);
        return result;
      } catch (error) {
        this.#parts.folder.remove(checkout.worktree.path);
        throw error;
      }
    });
  }

  /** Call this once no check is under way, and the signal has aborted. */
  async close(): Promise<void> {
    await Promise.all(this.#warming);
    for (const { worktree } of this.#idle.splice(0)) this.#parts.folder.remove(worktree.path);
  }

  #takeIdle(subject: Subject, { list, index }: Check): CleanCheckout | undefined {
    const earlier = list.slice(0, index);
    const fitness = this.#idle.map((checkout) => checkout.fitnessFor(subject, earlier));
    return this.#idle.splice(fitness.indexOf(Math.max(...fitness)), 1)[0];
  }

  /** Gives undefined if the run stops first. */
  async #obtain(): Promise<CleanCheckout | undefined> {
    const { folder, tip, signal } = this.#parts;
    const warmed = await this.#warming.shift();
    if (warmed) return warmed;
    this.#count += 1;
    try {
      return new CleanCheckout(await folder.create('check', tip), this.#parts);
    } catch (error) {
      if (signal.aborted) return undefined;
      throw error;
    }
  }

  async #warm(forWhom: Command | undefined): Promise<CleanCheckout> {
    const { folder, tip, setup, signal } = this.#parts;
    const worktree = await folder.create('check', tip, { inBackground: true });
    const checkout = new CleanCheckout(worktree, this.#parts);
    await worktree.settleIndex().catch(() => undefined);
    if (!forWhom || !setup.command) return checkout;
    await setup
      .inBackgroundTurn(async () => {
        const subject = {
          tree: await worktree.treeOf(tip()),
          needsOwnSetup: false,
          installers: [],
        };
        if (!signal.aborted) await checkout.prepare(subject, forWhom, signal);
      })
      .catch(() => undefined);
    return checkout;
  }
}
