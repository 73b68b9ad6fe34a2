import { basename, join, relative } from 'node:path';
import { Dependencies, type Differences, fromLatin1, Savepoint, Worktree } from '@ci/git/internal';
import type { CheckResult } from '@ci/schema';
import { type Check, type Command, isVisible, withRetries } from '../model/check.js';
import type { CheckOutcome, CheckRunner, CheckTask } from '../model/check-runner.js';
import { Gate, toFindings } from '../model/gate.js';
import { describeFindings } from '../model/proof.js';
import { Setup } from './setup.js';
import { Shell } from './shell.js';

export interface CheckoutParts {
  shell: Shell;
  setup: Setup;
  dependencies?: Dependencies;
  gate: Gate;
  onNotice(this: void, message: string): void;
  tip: () => string;
}

/** A state of the checkout, after the setup and after the checks that gave these results. */
interface Stage {
  files: Savepoint;
  results: CheckResult[];
}

const LOCK_FILE = /(^|[-._])lock(b|file)?($|[-._])|shrinkwrap|\.(sum|resolved)$/i;
const AS_COMMITTED: Differences = { modified: [], extra: [] };

/**
 * A checkout in which no agent ever works. When a check begins, the checkout holds a tree, what the
 * setup made, and what the checks before it in its list made from that tree. It holds nothing else.
 */
export class CleanCheckout {
  readonly worktree: Worktree;
  readonly #parts: CheckoutParts;
  #tree = '';
  #commit = '';
  #differences = AS_COMMITTED;
  /** The tree on which the setup last succeeded, and the dependency folders that were copied in. */
  #setUp: { tree: string; carried?: string; files: Savepoint } | undefined;
  /** The stages that the checkout can go back to, by the key of the last check that had run. */
  #stages = new Map<string, Stage>();

  constructor(worktree: Worktree, parts: CheckoutParts) {
    this.worktree = worktree;
    this.#parts = parts;
  }

  /** Scores how ready this checkout is for a task. Higher is better. */
  fitnessFor({ tree, checks }: CheckTask): number {
    const shared = checks.filter(({ key }) => this.#stages.has(key)).length;
    return tree === this.#tree ? 2 + shared : Number(this.#setUp !== undefined);
  }

  readonly run: CheckRunner = async (task, { signal, listener }) => {
    const { tree, checks, forks } = task;
    const [first] = checks;
    const stage = (await this.#goBack(task)) ?? (first && (await this.setUp(task, first, signal)));
    if (!stage || signal.aborted) return undefined;
    if (!('files' in stage)) {
      const ended = `it never ran, since the setup \`${stage.command}\` failed: ${stage.ended}`;
      const failure = { ...stage, ended, tree, missing: undefined, hasFailedSetup: true };
      const results = checks.map(({ command }) => ({ ...failure, command }));
      return { results, hadOwnSetup: true };
    }

    const results = [...stage.results];
    const runEach = async (list: Check[]): Promise<boolean> => {
      for (const check of list) {
        listener?.started(check);
        const ran = await this.#runWithRetries(task, check, signal);
        if (!ran) return false;
        results.push({ ...ran, tree });
        listener?.finished(check, { ...ran, tree });
        if (isVisible(check) && forks.includes(check.key))
          this.#stages.set(check.key, { files: await this.#save(), results: [...results] });
      }
      return true;
    };
    const due = checks.slice(results.length);
    const hidden = due.filter((it) => !isVisible(it));
    let hasEnded = await runEach(due.filter(isVisible));
    // What a hidden check writes is never delivered, since that could reveal the check.
    const written = await this.#findWritten();
    if (hasEnded && hidden.length > 0 && results.every(({ passed }) => passed)) {
      hasEnded = await runEach(hidden);
      await this.#look();
    }
    const hadOwnSetup = !this.#parts.setup.command || this.#setUp?.tree === tree;
    return hasEnded ? { results, written, hadOwnSetup } : undefined;
  };

  /**
   * Makes the checkout as new, with the task's tree, and runs the setup. Returns the setup's result
   * if it failed, and undefined if it was cut short.
   */
  async setUp(
    { tree, message, installers }: Pick<CheckTask, 'tree' | 'message' | 'installers'>,
    context: Command,
    signal: AbortSignal,
  ): Promise<Stage | CheckResult | undefined> {
    const { shell, setup, dependencies } = this.#parts;
    const isNew = this.#tree === '';
    this.#setUp = undefined;
    await this.#checkOut(tree, message);
    if (!isNew) await this.worktree.reset(this.#commit);
    this.#differences = AS_COMMITTED;
    const carried = dependencies?.stampOf(installers);
    if (carried)
      await shell.asSetup(async () => dependencies?.copyTo(this.worktree.path, installers));
    const result =
      setup.command && (await setup.run(this.worktree, context, { signal, inBackground: true }));
    if (result !== '' && !result?.passed) return result;
    const files =
      result || carried ? await this.#save() : new Savepoint(this.worktree, AS_COMMITTED);
    this.#setUp = { tree, carried, files };
    return { files, results: [] };
  }

  /** Goes back to the latest stage that the task's list would pass through. Returns undefined if a new setup is needed. */
  async #goBack(task: CheckTask): Promise<Stage | undefined> {
    const { tree, message, checks, installers, mayReuseSetup } = task;
    const { setup, dependencies } = this.#parts;
    const known = this.#setUp;
    if (!known || known.carried !== dependencies?.stampOf(installers)) return undefined;
    const needsReuse = setup.command !== '' && known.tree !== tree;
    if (needsReuse && (!mayReuseSetup || known.files.edited.size > 0)) return undefined;

    // The last check of a list always runs, and a failure is never taken over from another list.
    const keys = tree === this.#tree ? checks.slice(0, -1).map(({ key }) => key) : [];
    const usable = [...this.#stages].filter(
      ([key, it]) => keys.includes(key) && it.results.every(({ passed }) => passed),
    );
    this.#stages = new Map(usable);
    const stage = usable.at(-1)?.[1] ?? { files: known.files, results: [] };
    if (!(await stage.files.restore(this.#tree, this.#differences))) return undefined;
    if (tree !== this.#tree) await this.#checkOut(tree, message);
    return needsReuse && (await setup.isOutdated(this.worktree, known.tree, tree))
      ? undefined
      : stage;
  }

  async #runWithRetries(
    task: CheckTask,
    check: Check,
    signal: AbortSignal,
  ): Promise<CheckResult | undefined> {
    const { root: cwd, path: writable } = this.worktree;
    const run = async (it: Check): Promise<CheckResult | undefined> =>
      this.#parts.shell.run(it, {
        cwd,
        writable,
        variables: await this.worktree.variables(),
        signal,
        activity: 'checks',
      });
    const before = check.retries > 0 ? await this.#save() : undefined;
    return withRetries(check, async (isRetry) => {
      // A retry must not pass thanks to files that the previous try left.
      if (isRetry && !(await before?.restore(this.#tree, await this.#look()))) {
        await this.setUp(task, check, signal);
        for (const earlier of task.checks.slice(0, task.checks.indexOf(check))) await run(earlier);
      }
      return run(check);
    });
  }

  async #findWritten(): Promise<CheckOutcome['written']> {
    const files = this.#setUp?.files;
    // What the setup writes into a committed file may be a secret, so only a lock file may carry it along.
    const edits = (files?.findEdits(await this.#look()) ?? []).filter(
      (it) => !files?.edited.has(it) || LOCK_FILE.test(basename(it)),
    );
    return this.#withEdits(edits);
  }

  /** The tree with those of the checks' edits that may land. The checks have passed without any of them. */
  async #withEdits(edits: string[]): Promise<CheckOutcome['written']> {
    const { worktree } = this;
    const { gate, onNotice } = this.#parts;
    const tree = edits.length > 0 ? await worktree.treeWith(this.#tree, edits) : this.#tree;
    if (tree === this.#tree) return undefined;
    const paths = edits.map((it) => relative(worktree.root, join(worktree.path, fromLatin1(it))));
    const { prefix } = worktree.repository;
    const stops = await gate.screen({
      git: worktree.checkout.git,
      from: this.#tree,
      to: tree,
      prefix,
    });
    if (stops.length === 0) return { paths, tree };
    onNotice(`After a check, ${describeFindings(toFindings(stops))}, so that change is left out`);
    const others = edits.filter((_, at) => !stops.some(({ path }) => path === paths[at]));
    return this.#withEdits(others.length < edits.length ? others : []);
  }

  async #checkOut(tree: string, message: string | undefined): Promise<void> {
    this.#stages.clear();
    this.#commit = await this.worktree.checkOut(tree, this.#parts.tip(), message);
    this.#tree = tree;
  }

  async #save(): Promise<Savepoint> {
    return new Savepoint(this.worktree, await this.#look(), await this.worktree.listSubmodules());
  }

  async #look(): Promise<Differences> {
    this.#differences = await this.worktree.compare();
    return this.#differences;
  }
}
