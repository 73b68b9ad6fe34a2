import type { CheckResult } from '@ci/schema';
import { type Check, type CheckListener, isVisible } from '../model/check.js';
import type { CheckOutcome, CheckRunner, Subject } from '../model/check-runner.js';

export interface ProofRequest extends Omit<Subject, 'needsOwnSetup'> {
  checks: Check[];
  /**
   * All checks of the run's result, if this tree will be that result. Those not in `checks` are
   * started, but not awaited.
   */
  finalChecks?: Check[];
  /** Called when a check has changed files. Says whether the changed tree may replace the requested one. */
  mayAdopt?: (written: string) => Promise<boolean>;
  /** Whether a pass counts only if it was for the same step, since a check may ask which step it runs for. */
  isPerStep?: boolean;
}

export interface Proof {
  /** The requested tree, with any files that the checks have updated. */
  tree: string;
  results: CheckResult[];
}

interface Io {
  signal: AbortSignal;
  listener?: CheckListener;
}

/** A check that has begun on a tree. */
interface StartedCheck extends Pick<Check, 'step' | 'attempt'> {
  outcome: Promise<CheckOutcome | undefined>;
  /** The check's first run, before any confirming rerun. A later check in its list may wait for this. */
  firstRun: Promise<CheckOutcome | undefined>;
}

interface AskOptions {
  wantsWrites: boolean;
  signal: AbortSignal;
}

/** Runs checks on trees in clean checkouts, in parallel. It caches the outcome of each check on each tree. */
export class Prover {
  readonly #run: CheckRunner;
  readonly #known = new Map<string, StartedCheck>();
  readonly #running = new Set<Promise<unknown>>();
  /**
   * The checks that have been seen to leave files, as a build does. Later checks in a list need
   * them to run first in the same checkout.
   */
  readonly #builders = new Set<string>();
  /**
   * The checks that have passed with no check before them. `#needAllEarlier` has those that passed
   * only after all earlier checks.
   */
  readonly #passedAlone = new Set<string>();
  readonly #needAllEarlier = new Set<string>();

  constructor(run: CheckRunner) {
    this.#run = run;
  }

  /**
   * Runs the checks on a tree. Each check may update the tree once, and then all checks run again
   * on the new tree. Returns undefined if the proof was cut short.
   */
  async prove(request: ProofRequest, { signal, listener }: Io): Promise<Proof | undefined> {
    const { checks, finalChecks, message, installers, mayAdopt } = request;
    const writers = new Set<string>();
    /** The proof to return if a check failed while changing files, and still fails on the changed tree. */
    let fallback: { proof: Proof; command: string } | undefined;
    for (let { tree } = request; ; ) {
      const subject = { tree, message, installers, needsOwnSetup: finalChecks !== undefined };
      const ask = async (check: Check): Promise<CheckOutcome | undefined> => {
        listener?.started(check);
        const wantsWrites =
          mayAdopt !== undefined && isVisible(check) && !writers.has(check.command);
        const outcome = await this.#ask(subject, check, { ...request, wantsWrites, signal });
        if (outcome) listener?.finished(check, outcome.result);
        return outcome;
      };
      const pending = askInOrder(checks, ask);
      const ahead = new AbortController();
      const asked = new Set(checks.map(({ command }) => command));
      for (const check of finalChecks?.filter((it) => isVisible(it) && !asked.has(it.command)) ??
        [])
        this.#beginAhead(subject, check, AbortSignal.any([signal, ahead.signal]));

      const outcomes = await pending;
      if (!outcomes) return undefined;
      const results = outcomes.map(({ result }) => result);
      if (
        fallback &&
        results.some(({ command, passed }) => !passed && command === fallback?.command)
      ) {
        ahead.abort();
        return fallback.proof;
      }
      const writer = await findWriter(outcomes, writers, mayAdopt);
      if (writer || results.some(({ passed }) => !passed)) ahead.abort();
      if (!writer?.written) return { tree, results };
      const { passed, command } = writer.result;
      fallback = passed ? undefined : { proof: { tree, results }, command };
      tree = writer.written;
    }
  }

  /** Whether the check is known to pass on the tree, after a setup on that very tree. */
  async hasPassed(tree: string, command: string): Promise<boolean> {
    const known = this.#known.get(keyOf(tree, command));
    const outcome = await known?.outcome;
    return outcome?.result.passed === true && outcome.hadOwnSetup;
  }

  /** The outcomes of the given checks that have passed on the tree. */
  async listPasses(tree: string, checks: Check[]): Promise<CheckOutcome[]> {
    const outcomes = await Promise.all(
      checks.map(async ({ command }) => this.#known.get(keyOf(tree, command))?.outcome),
    );
    return outcomes.flatMap((it) => (it?.result.passed ? it : []));
  }

  /** Caches the passes that another prover's {@link listPasses} returned. */
  notePasses(tree: string, passes: CheckOutcome[], by: Pick<Check, 'step' | 'attempt'>): void {
    for (const pass of passes) {
      const outcome = Promise.resolve(pass);
      if (pass.leftFiles) this.#builders.add(pass.result.command);
      this.#known.set(keyOf(tree, pass.result.command), { ...by, outcome, firstRun: outcome });
    }
  }

  /** Call this once the signal has aborted. */
  async close(): Promise<void> {
    await Promise.allSettled(this.#running);
  }

  async #ask(
    subject: Subject,
    check: Check,
    options: AskOptions & Pick<ProofRequest, 'isPerStep'>,
  ): Promise<CheckOutcome | undefined> {
    const known = this.#known.get(keyOf(subject.tree, check.command));
    const isSameStep = known?.step === check.step;
    const outcome = known && (isSameStep || !options.isPerStep) ? await known.outcome : undefined;
    // A failure counts only for its own attempt. A later one may have fixed something outside the
    // tree, such as dependencies.
    const isCurrent = outcome?.result.passed || (isSameStep && known?.attempt === check.attempt);
    if (outcome && isCurrent && (outcome.hadOwnSetup || !subject.needsOwnSetup)) return outcome;
    return this.#begin(subject, check, options);
  }

  #beginAhead(subject: Subject, check: Check, signal: AbortSignal): void {
    // The error is ignored here. Whoever asks for the outcome later will hit it again, and report it.
    this.#ask(subject, check, { wantsWrites: false, signal }).catch(() => undefined);
  }

  #begin(subject: Subject, check: Check, options: AskOptions): Promise<CheckOutcome | undefined> {
    const earlier = check.list
      .slice(0, check.index)
      .map((command, index) => ({ ...check, command, index, hiddenCommand: undefined }));
    const run = (what: Subject, first: Check[]): Promise<CheckOutcome | undefined> =>
      this.#run(what, { first, check, wantsWrites: options.wantsWrites }, options.signal);
    const needed = this.#neededBy(check, earlier);
    const first =
      needed.length === 0
        ? run(subject, [])
        : this.#firstRunsOf(subject, needed).then(() => run(subject, needed));
    const firstRun = first.then((outcome) => {
      if (outcome?.leftFiles) this.#builders.add(check.command);
      return outcome;
    });
    const running = firstRun.then(
      (outcome) => outcome && this.#confirm({ subject, check, earlier, outcome }, run),
    );

    const outcome = running.catch(() => undefined).finally(() => this.#running.delete(outcome));
    this.#running.add(outcome);
    const { step, attempt, command } = check;
    this.#known.set(keyOf(subject.tree, command), {
      step,
      attempt,
      outcome,
      firstRun: firstRun.catch(() => undefined),
    });
    return running;
  }

  /**
   * An outcome is trusted only if the state of the checkout cannot have caused it. A check runs
   * once more if it lacked what an earlier check builds, as `npm test` may need `npm run build`, or
   * if it failed after a setup on another tree.
   */
  async #confirm(
    {
      subject,
      check,
      earlier,
      outcome,
    }: { subject: Subject; check: Check; earlier: Check[]; outcome: CheckOutcome },
    run: (subject: Subject, first: Check[]) => Promise<CheckOutcome | undefined>,
  ): Promise<CheckOutcome | undefined> {
    const lacked = earlier.filter(({ command }) => !outcome.after.includes(command));
    const others = await this.#firstRunsOf(subject, lacked);
    const lackedBuild = lacked.some(({ command }) => this.#builders.has(command));
    if (outcome.result.passed) {
      if (outcome.after.length === 0) this.#passedAlone.add(check.command);
      return lackedBuild ? run(subject, this.#neededBy(check, earlier)) : outcome;
    }

    // An earlier check may also start a server, or write among the setup's files.
    const isIndependent =
      this.#passedAlone.has(check.command) && others.every((it) => it?.leftFiles === false);
    const mayNeedOthers = lackedBuild || (lacked.length > 0 && !isIndependent);
    if (outcome.hadOwnSetup && !mayNeedOthers) return outcome;
    const confirmed = await run({ ...subject, needsOwnSetup: true }, earlier);
    if (confirmed?.result.passed && outcome.hadOwnSetup && !lackedBuild)
      this.#needAllEarlier.add(check.command);
    return confirmed;
  }

  #neededBy({ command }: Check, earlier: Check[]): Check[] {
    return this.#needAllEarlier.has(command)
      ? earlier
      : earlier.filter((it) => this.#builders.has(it.command));
  }

  #firstRunsOf({ tree }: Subject, checks: Check[]): Promise<(CheckOutcome | undefined)[]> {
    return Promise.all(
      checks.map(async ({ command }) => this.#known.get(keyOf(tree, command))?.firstRun),
    );
  }
}

/**
 * Runs the visible checks, and then the hidden ones if those have all passed. Returns undefined if
 * any check was cut short.
 */
async function askInOrder(
  checks: Check[],
  ask: (check: Check) => Promise<CheckOutcome | undefined>,
): Promise<CheckOutcome[] | undefined> {
  const outcomes = await Promise.all(checks.filter(isVisible).map(ask));
  if (outcomes.every((it) => it?.result.passed))
    outcomes.push(...(await Promise.all(checks.filter((it) => !isVisible(it)).map(ask))));
  return outcomes.every((it) => it !== undefined) ? outcomes : undefined;
}

async function findWriter(
  outcomes: CheckOutcome[],
  writers: Set<string>,
  mayAdopt: ProofRequest['mayAdopt'],
): Promise<CheckOutcome | undefined> {
  for (const outcome of outcomes) {
    const { written, result } = outcome;
    if (!written || writers.has(result.command) || !(await mayAdopt?.(written))) continue;
    writers.add(result.command);
    return outcome;
  }
  return undefined;
}

function keyOf(tree: string, command: string): string {
  return `${tree} ${command}`;
}
