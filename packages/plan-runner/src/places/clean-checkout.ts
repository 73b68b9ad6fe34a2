import { isWithin } from '@ci/files';
import type { Worktree } from '@ci/git/internal';
import { toLatin1 } from '@ci/git/internal';
import type { CheckResult } from '@ci/schema';
import { type Command, withRetries } from '../model/check.js';
import type { CheckOutcome, CheckTask, Subject } from '../model/check-runner.js';
import type { Dependencies } from './dependencies.js';
import { isCache } from './ignored-work.js';
import type { Setup } from './setup.js';
import type { Shell } from './shell.js';

export interface CheckoutParts {
  shell: Shell;
  setup: Setup;
  dependencies?: Dependencies;
  tip: () => string;
}

/**
 * A checkout in which no agent ever works. When a check begins, the checkout holds a tree and what
 * the setup made. It may also hold what earlier checks in the same list made from the same tree,
 * but nothing else.
 */
export class CleanCheckout {
  readonly worktree: Worktree;
  readonly #parts: CheckoutParts;
  #tree = '';
  #commit = '';
  /**
   * The tree on which the setup last succeeded, and the files that the setup changed or added.
   * Paths are Latin-1.
   */
  #setUp: { tree: string; modified: string[]; extra: string[] } | undefined;
  /** Whether the setup ran on the current tree, and not on an earlier one. */
  #hasOwnSetup = true;
  /** The stamp of each dependency folder that has been copied in. */
  readonly #carried = new Map<string, string>();
  #ran: string[] = [];
  #leftovers: string[] = [];

  constructor(worktree: Worktree, parts: CheckoutParts) {
    this.worktree = worktree;
    this.#parts = parts;
  }

  /**
   * Scores how ready this checkout is to run a check on this tree, after the `earlier` checks.
   * Higher is better.
   */
  fitnessFor({ tree }: Subject, earlier: string[]): number {
    if (tree !== this.#tree) return this.#setUp ? 1 : 0;
    return 2 + (this.#hasOnly(earlier) ? this.#ran.length : 0);
  }

  /**
   * Runs the checks in `first` that have not run here yet, and then `check`. Returns undefined if
   * it was cut short.
   */
  async run(
    subject: Subject,
    { first, check, wantsWrites }: CheckTask,
    signal: AbortSignal,
  ): Promise<CheckOutcome | undefined> {
    const { tree } = subject;
    if (!this.#hasOnly(check.list.slice(0, check.index))) await this.#removeLeftovers();
    const failure = await this.prepare(subject, check, signal);
    if (signal.aborted) return undefined;
    const hadOwnSetup = this.#hasOwnSetup;
    if (failure) {
      const ended = `it never ran, since the setup \`${failure.command}\` failed: ${failure.ended}`;
      const result = { ...failure, command: check.command, ended, tree, missing: undefined };
      return { result, hadOwnSetup, after: check.list.slice(0, check.index) };
    }

    const where = {
      cwd: this.worktree.root,
      writable: this.worktree.path,
      signal,
      activity: 'checks',
    } as const;
    for (const earlier of first.filter(({ command }) => !this.#ran.includes(command))) {
      await this.#parts.shell.run(earlier, where);
      this.#ran.push(earlier.command);
      if (check.retries > 0) await this.#undoChanges(false);
    }
    const after = [...this.#ran];
    const found = new Set(this.#leftovers);
    let written: string | undefined;
    const tried = await withRetries(check, async () => {
      // A retry must not pass thanks to files that the previous try left.
      const left = this.#leftovers.filter((it) => !found.has(it));
      await this.worktree.remove(left);
      const result = await this.#parts.shell.run(check, where);
      written = await this.#undoChanges(wantsWrites);
      return result && { result, isFinal: written !== undefined };
    });
    const { result } = tried ?? {};
    this.#ran.push(check.command);
    const isBare = this.#carried.size === 0 && !this.#setUp?.extra.length;
    const leftFiles =
      this.#leftovers.some((it) => !found.has(it) && !isCache(it)) || (isBare ? false : undefined);
    return result && { result: { ...result, tree }, written, hadOwnSetup, after, leftFiles };
  }

  /**
   * Checks out the subject's tree, and runs the setup if needed. Returns the setup's result if the
   * setup failed.
   */
  async prepare(
    { tree, message, needsOwnSetup, installers }: Subject,
    context: Command,
    signal: AbortSignal,
  ): Promise<CheckResult | undefined> {
    const { shell, setup, dependencies, tip } = this.#parts;
    if (tree !== this.#tree) {
      await this.#removeLeftovers();
      this.#commit = await this.worktree.checkOut(tree, tip(), message);
      this.#tree = tree;
      this.#hasOwnSetup = !setup.command;
      // Checking a tree out undoes what the setup has done to committed files.
      if (this.#setUp?.modified.length) this.#setUp = undefined;
    }
    if (dependencies)
      await shell.asSetup(() => dependencies.copyTo(this.worktree.path, installers, this.#carried));
    if (!setup.command || (await this.#isSetUpFor(tree, needsOwnSetup))) return undefined;

    this.#setUp = undefined;
    this.#hasOwnSetup = true;
    this.#ran = [];
    this.#leftovers = [];
    await this.worktree.reset(this.#commit);
    const result = await setup.run(this.worktree, context, { signal, inBackground: true });
    if (!result?.passed) return result;
    this.#setUp = { tree, ...(await this.worktree.compareWith(this.#commit)) };
    return undefined;
  }

  async #isSetUpFor(tree: string, needsOwnSetup: boolean): Promise<boolean> {
    const from = this.#setUp?.tree;
    if (from === undefined || this.#hasOwnSetup) return from !== undefined;
    return !needsOwnSetup && !(await this.#parts.setup.isOutdated(this.worktree, from, tree));
  }

  /** Whether no check but these has run here since it was last cleaned. */
  #hasOnly(commands: string[]): boolean {
    return this.#ran.every((command) => commands.includes(command));
  }

  /**
   * Restores the committed files, and notes which other files the checks made. With `wantsWrites`,
   * it returns the tree with the checks' changes.
   */
  async #undoChanges(wantsWrites: boolean): Promise<string | undefined> {
    const { modified, extra } = await this.worktree.compareWith(this.#commit);
    const prepared = [...(this.#setUp?.extra ?? []), ...[...this.#carried.keys()].map(toLatin1)];
    const isPrepared = (path: string): boolean =>
      prepared.some((it) => isWithin(path, it) || isWithin(it, path));
    this.#leftovers = extra.filter((path) => !isPrepared(path));

    const changed = modified.filter((path) => !this.#setUp?.modified.includes(path));
    if (changed.length === 0) return undefined;
    const written = wantsWrites ? await this.worktree.treeWith(this.#tree, changed) : undefined;
    await this.worktree.restore(this.#tree, changed);
    return written === this.#tree ? undefined : written;
  }

  async #removeLeftovers(): Promise<void> {
    await this.worktree.remove(this.#leftovers.splice(0));
    this.#ran = [];
  }
}
