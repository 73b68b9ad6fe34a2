import {
  type Check,
  type Checked,
  type CheckListener,
  pairUp,
  replay,
  toLists,
  withoutRepeats,
} from '../model/check.js';
import type { CheckOutcome, CheckRunner, CheckTask } from '../model/check-runner.js';
import { type Round, settle } from '../model/settle.js';
import { Shell } from './shell.js';

export interface ProofRequest extends Omit<CheckTask, 'forks'> {
  /** All checks of the run's result, if this tree will be that result. They are begun, but not awaited. */
  finalChecks?: Check[];
  /** Whether the checks' changes to these files may become part of the tree. By default none may. */
  mayAdopt?: (paths: string[]) => boolean;
  /** Whether a pass counts only if it was for the same step, since a check's script may read the step. */
  isPerStep?: boolean;
  /** The checks whose failure from before the step's first agent counts too. */
  keepsBaseline?: string[];
}

export interface Proof extends Round {
  /** The requested tree, with any files that the checks have updated. */
  tree: string;
  checked: Checked[];
}

interface Io {
  signal: AbortSignal;
  /** Once this has aborted, no further list begins. A check that is killed would leave its locks behind. */
  unwanted?: AbortSignal;
  listener?: CheckListener;
  /** Whether the listener has heard this result before, so that it is not repeated from the cache. */
  wasHeard?: (checked: Checked) => boolean;
}

/** A list that has begun on a tree, and the step and attempt that it began for. */
interface Begun extends Pick<Check, 'step' | 'attempt'> {
  outcome: Promise<CheckOutcome | undefined>;
}

/** Runs lists of checks side by side, each in a clean checkout. It caches each result by its tree and its check's key. */
export class Prover {
  readonly #run: CheckRunner;
  readonly #shell: Pick<Shell, 'inCheckTurn' | 'draining'>;
  readonly #known = new Map<string, Begun>();
  readonly #running = new Set<Promise<unknown>>();

  constructor(run: CheckRunner, shell: Pick<Shell, 'inCheckTurn' | 'draining'>) {
    this.#run = run;
    this.#shell = shell;
  }

  /** Runs the checks on a tree, and again on what they make of it. Returns undefined if that was cut short. */
  prove(request: ProofRequest, io: Io): Promise<Proof | undefined> {
    const { checks, finalChecks = [], mayAdopt, isPerStep, keepsBaseline, ...subject } = request;
    const [lists, finalLists] = [toLists(checks), toLists(finalChecks)];
    const forks = findForks(withoutRepeats([...checks, ...finalChecks]));

    return settle<Proof & { next: string }>(async (last, seen) => {
      const tree = last?.next ?? subject.tree;
      const taskOf = (list: Check[]): CheckTask => ({ ...subject, tree, checks: list, forks });
      const listener = io.listener && withoutEchoes(io.listener);
      const pending = lists.map((list) =>
        this.#ask(taskOf(list), { ...io, listener }, { isPerStep, keepsBaseline }),
      );
      const notFinal = new AbortController();
      const unwanted = AbortSignal.any([notFinal.signal, io.unwanted ?? io.signal]);
      // An error is ignored here. Whoever asks for the outcome later will hit it again, and report it.
      for (const list of finalLists)
        this.#ask(taskOf(list), { signal: io.signal, unwanted }).catch(() => undefined);

      const outcomes = await Promise.all(pending);
      if (!outcomes.every((it) => it !== undefined)) return undefined;
      const checked = mergeLists(
        lists.flatMap((list, at) => pairUp(list, outcomes[at]?.results ?? [])),
      );
      const passed = checked.every(({ result }) => result.passed);
      const written = outcomes
        .flatMap((it) => it.written ?? [])
        .find(({ paths }) => paths.some((it) => !seen.has(it)) && mayAdopt?.(paths));
      if (written || !passed) notFinal.abort();
      return { tree, checked, passed, changed: written?.paths ?? [], next: written?.tree ?? tree };
    });
  }

  /** Caches a list that has passed elsewhere, after a setup on that very tree. */
  notePassed(tree: string, list: Checked[]): void {
    const outcome = Promise.resolve({ results: list.map((it) => it.result), hadOwnSetup: true });
    for (const { check } of list) this.#known.set(tree + check.key, { ...check, outcome });
  }

  hasBegun(tree: string, list: Check[]): boolean {
    return this.#known.has(tree + list.at(-1)?.key);
  }

  /** Waits until every list that has begun has ended. */
  async idle(): Promise<void> {
    await Promise.allSettled(this.#running);
  }

  async #ask(
    task: CheckTask,
    io: Io,
    { isPerStep, keepsBaseline }: Pick<ProofRequest, 'isPerStep' | 'keepsBaseline'> = {},
  ): Promise<CheckOutcome | undefined> {
    const { key = '', step, attempt } = task.checks.at(-1) ?? {};
    const known = this.#known.get(task.tree + key);
    const cached = known && (known.step === step || !isPerStep) ? await known.outcome : undefined;
    // A failure counts only for its own attempt. A later one may have fixed something outside the
    // tree, such as dependencies.
    const failures =
      cached?.results.slice(0, task.checks.length).filter(({ passed }) => !passed) ?? [];
    // Attempt 0 is the baseline, which only asks how the tree was.
    const isKept =
      known?.attempt === 0 && failures.every((it) => keepsBaseline?.includes(it.command));
    const isOwn = known?.step === step && (known?.attempt === attempt || attempt === 0 || isKept);
    const isCurrent = failures.length === 0 || isOwn;
    const isUsable = isCurrent && cached && (cached.hadOwnSetup || task.mayReuseSetup);
    const outcome = isUsable ? cached : await this.#begin(task, io);
    const checked = pairUp(task.checks, outcome?.results ?? []);
    replay(
      checked.filter((it) => !(isUsable && io.wasHeard?.(it))),
      io.listener,
    );
    return outcome;
  }

  #begin(task: CheckTask, io: Io): Promise<CheckOutcome | undefined> {
    const unwanted = AbortSignal.any([this.#shell.draining, io.signal, io.unwanted ?? io.signal]);
    const running = this.#shell.inCheckTurn(async () =>
      unwanted.aborted ? undefined : this.#run(task, { ...io, unwanted }),
    );
    const outcome = running.catch(() => undefined).finally(() => this.#running.delete(outcome));
    this.#running.add(outcome);
    for (const { key, step, attempt, index } of task.checks)
      if (index === task.checks.length - 1 || !this.#known.has(task.tree + key))
        this.#known.set(task.tree + key, { step, attempt, outcome });
    return running;
  }
}

/** The keys of the checks that more than one check follows. */
function findForks(checks: Check[]): string[] {
  const followed = new Set<string>();
  const repeated = checks.filter(({ after }) => followed.has(after) || !followed.add(after));
  return [...new Set(repeated.map(({ after }) => after))];
}

/** A check that several lists share has one result, which is a failure if it failed in any. */
function mergeLists(all: Checked[]): Checked[] {
  const merged = new Map<string, Checked>();
  for (const it of all)
    if (merged.get(it.check.key)?.result.passed !== false) merged.set(it.check.key, it);
  return [...merged.values()];
}

/** Tells of each check once, however many lists share it, and once more if it then fails. */
function withoutEchoes(listener: CheckListener): CheckListener {
  const passed = new Map<string, boolean | undefined>();
  return {
    started(check) {
      if (passed.has(check.key)) return;
      passed.set(check.key, undefined);
      listener.started(check);
    },
    finished(check, result) {
      const known = passed.get(check.key);
      if (known === false || known === result.passed) return;
      passed.set(check.key, result.passed);
      listener.finished(check, result);
    },
  };
}
