import type { CheckResult } from '@ci/schema';
import type { Check, CheckListener } from '../model/check.js';
import type { CheckoutPool } from './checkout-pool.js';
import type { CheckOutcome, Subject } from './clean-checkout.js';

export interface ProofRequest extends Omit<Subject, 'needsOwnSetup'> {
  checks: Check[];
  /** If the tree is to be the result: all of the result's checks. Those beyond `checks` are begun, and not waited for. */
  finalChecks?: Check[];
  /** Whether the tree that a check has changed this one into may take its place. */
  mayAdopt?: (written: string) => Promise<boolean>;
  /** Whether a pass counts only if it was for the same step, since a check may ask which step it runs for. */
  isPerStep?: boolean;
}

export interface Proof {
  /** The tree that was asked for, with what the checks have brought up to date. */
  tree: string;
  results: CheckResult[];
}

interface Io {
  signal: AbortSignal;
  listener?: CheckListener;
}

/** A check that has begun on a tree. */
interface Known extends Pick<Check, 'step' | 'attempt'> {
  outcome: Promise<CheckOutcome | undefined>;
}

interface Wanted {
  wantsWrites: boolean;
  signal: AbortSignal;
}

/** Runs checks on trees in clean checkouts, side by side. It remembers how each check has ended on each tree. */
export class Prover {
  readonly #pool: CheckoutPool;
  readonly #known = new Map<string, Known>();
  readonly #running = new Set<Promise<unknown>>();
  /** Whether a check needs what the ones before it in its list have made, once that has been seen. */
  readonly #needsEarlier = new Map<string, boolean>();

  constructor(pool: CheckoutPool) {
    this.#pool = pool;
  }

  /** Gives undefined if it was cut short. Each check may bring the tree up to date once, and then all run on that. */
  async prove(request: ProofRequest, { signal, listener }: Io): Promise<Proof | undefined> {
    const { checks, finalChecks, installers, mayAdopt } = request;
    const writers = new Set<string>();
    for (let { tree } = request; ; ) {
      const subject = { tree, installers, needsOwnSetup: finalChecks !== undefined };
      const pending = checks.map(async (check) => {
        listener?.started(check);
        const wantsWrites = mayAdopt !== undefined && !writers.has(check.command);
        const outcome = await this.#ask(subject, check, { ...request, wantsWrites, signal });
        if (outcome) listener?.finished(check, outcome.result);
        return outcome;
      });
      const ahead = new AbortController();
      const asked = new Set(checks.map(({ command }) => command));
      for (const check of finalChecks?.filter(({ command }) => !asked.has(command)) ?? [])
        this.#beginAhead(subject, check, AbortSignal.any([signal, ahead.signal]));

      const outcomes = (await Promise.all(pending)).filter((it) => it !== undefined);
      if (outcomes.length < checks.length) return undefined;
      const results = outcomes.map(({ result }) => result);
      const writer = await findWriter(outcomes, writers, mayAdopt);
      if (writer || results.some(({ passed }) => !passed)) ahead.abort();
      if (!writer?.written) return { tree, results };
      tree = writer.written;
      if (!writer.result.passed) return { tree, results };
    }
  }

  /** Whether the check is known to pass on the tree, after a setup on that very tree. */
  async hasPassed(tree: string, command: string): Promise<boolean> {
    const known = this.#known.get(keyOf(tree, command));
    const outcome = await known?.outcome;
    return outcome?.result.passed === true && outcome.hadOwnSetup;
  }

  /** Call this once the signal has aborted. */
  async close(): Promise<void> {
    await Promise.allSettled(this.#running);
    await this.#pool.close();
  }

  async #ask(
    subject: Subject,
    check: Check,
    wanted: Wanted & Pick<ProofRequest, 'isPerStep'>,
  ): Promise<CheckOutcome | undefined> {
    const known = this.#known.get(keyOf(subject.tree, check.command));
    const isSameStep = known?.step === check.step;
    const outcome = known && (isSameStep || !wanted.isPerStep) ? await known.outcome : undefined;
    // A later attempt may have mended something that is not in the tree, such as its dependencies.
    const isCurrent = outcome?.result.passed || (isSameStep && known?.attempt === check.attempt);
    if (outcome && isCurrent && (outcome.hadOwnSetup || !subject.needsOwnSetup)) return outcome;
    return this.#begin(subject, check, wanted);
  }

  #beginAhead(subject: Subject, check: Check, signal: AbortSignal): void {
    // A fault is met again, and reported, by whoever asks for the outcome.
    this.#ask(subject, check, { wantsWrites: false, signal }).catch(() => undefined);
  }

  #begin(
    subject: Subject,
    check: Check,
    { wantsWrites, signal }: Wanted,
  ): Promise<CheckOutcome | undefined> {
    const running = this.#runAndConfirm(subject, check, wantsWrites, signal);
    const outcome = running.catch(() => undefined).finally(() => this.#running.delete(outcome));
    this.#running.add(outcome);
    this.#known.set(keyOf(subject.tree, check.command), {
      step: check.step,
      attempt: check.attempt,
      outcome,
    });
    return running;
  }

  /**
   * A failure is believed only if the checkout cannot be to blame. Otherwise the check runs once more,
   * after a setup on this very tree, and after the checks before it, as `npm test` may need `npm run build`.
   */
  async #runAndConfirm(
    subject: Subject,
    check: Check,
    wantsWrites: boolean,
    signal: AbortSignal,
  ): Promise<CheckOutcome | undefined> {
    const { command, list, index } = check;
    const earlier = (): Check[] =>
      list.slice(0, index).map((it, at) => ({ ...check, command: it, index: at }));
    const run = (what: Subject, first: Check[]): Promise<CheckOutcome | undefined> =>
      this.#pool.use({ subject: what, check, signal }, (checkout) =>
        checkout.run(what, { first, check, wantsWrites }, signal),
      );

    const outcome = await run(subject, this.#needsEarlier.get(command) ? earlier() : []);
    if (outcome?.result.passed && outcome.after.length === 0)
      this.#needsEarlier.set(command, false);
    if (!outcome || outcome.result.passed) return outcome;
    const isIndependent = this.#needsEarlier.get(command) === false;
    const lackedEarlier = !isIndependent && outcome.after.length < index;
    if (outcome.hadOwnSetup && !lackedEarlier) return outcome;

    const confirmed = await run(
      { ...subject, needsOwnSetup: true },
      isIndependent ? [] : earlier(),
    );
    if (confirmed?.result.passed && lackedEarlier) this.#needsEarlier.set(command, true);
    return confirmed;
  }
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
