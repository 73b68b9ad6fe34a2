import type { Conclusion, EventOf, Outcome } from '@ci/schema';
import { clip, isCrash } from '@ci/schema';
import type { Measurement, Step } from '@ci/schema/internal';
import type { Search as SearchState } from '@ci/status/internal';
import { describeProgress, searchOf } from '@ci/status/internal';
import { sleepUntil } from '../model/clock.js';
import type { EventLog } from '../model/event-log.js';
import { stateOf } from '../model/event-log.js';
import type { Integrator, Scales } from '../model/integrator.js';
import type { Job } from '../model/job.js';
import type { Settings } from '../model/settings.js';
import { conclusionOfAbort, Halt, timeCap } from './caps.js';
import { takeMeasurement } from './measuring.js';

/** A search ends after this many tries in a row have brought nothing. */
const MAX_MISSES = 10;
/** The time to keep for the closing measurement and its setups, as a multiple of one run of the measure. */
const CLOSING_RUNS = { steady: 8, noisy: 60 };
const LEAST_CLOSING_MS = 5000;

interface Parts {
  job: Job;
  recorder: EventLog;
  integrator: Pick<Integrator, 'scales'>;
  signal: AbortSignal;
}

/** The policy of a step whose goal is a number: what comes before each try, when the tries end, and what follows. */
export class Search {
  /** Aborts when the run stops, or when only enough of its time is left to prove and measure the result. */
  readonly signal: AbortSignal;
  readonly #parts: Parts;
  readonly #timeUp = new AbortController();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.signal = AbortSignal.any([parts.signal, this.#timeUp.signal]);
    const { maxTimeMs } = parts.job.settings;
    if (maxTimeMs && parts.job.steps.some(({ measure }) => measure))
      void this.#keepTimeToClose(maxTimeMs);
  }

  /** Puts the last try away, and measures the branch if need be. Returns a conclusion if no try is to follow. */
  async prepareTry(step: Step): Promise<Conclusion | undefined> {
    const { recorder } = this.#parts;
    const { work, firstCheckpoint, search: { isAtTarget } = {} } = stateOf(recorder.state, step);
    // An agent that was interrupted has not had its try, so the next one goes on with its files.
    const isTried =
      firstCheckpoint && work && (work.ending.kind === 'finished' || isCrash(work.ending));
    if (isTried) await this.#scales.discard(step);
    if (isAtTarget === undefined) {
      const opening = await this.#measure(
        step,
        'opening',
        [await this.#treeOf('tip')],
        this.signal,
      );
      if (!opening) return conclusionOfAbort(this.signal);
      if (opening.failure)
        return explainFailure(step, opening.failure, 'error', this.#parts.job.settings);
    }
    const { search, streaks } = stateOf(recorder.state, step);
    if (search?.isAtTarget)
      return { outcome: 'completed', reason: `Reached the target of ${step.measure?.target}` };
    if (streaks.spent < MAX_MISSES) return undefined;
    return {
      outcome: 'stalled',
      reason: `${MAX_MISSES} tries in a row brought nothing`,
      hint: 'The report has each try and its result. Give the agent a lead with "tell", then run it again.',
    };
  }

  /** Measures a try against the branch. */
  async measureTry(
    step: Step,
    tree: string,
    signal: AbortSignal,
  ): Promise<Measurement | undefined> {
    const { measurement } = stateOf(this.#parts.recorder.state, step).search ?? {};
    return measurement?.tree === tree
      ? measurement
      : this.#measure(step, 'try', [await this.#treeOf('tip'), tree], signal);
  }

  /** Ends the tries. Without a target, a search that has run its course is complete if it has kept anything. */
  async conclude(step: Step, ending: Conclusion): Promise<Conclusion> {
    const { recorder, signal } = this.#parts;
    const { kept = 0, tried = 0 } = stateOf(recorder.state, step).search ?? {};
    const { outcome, reason, needs } = ending;
    const isCapped =
      outcome === 'limit' &&
      Boolean(needs?.maxIterations ?? needs?.maxCost ?? this.#timeUp.signal.aborted);
    const hasRunItsCourse =
      step.measure?.target === undefined && (isCapped || outcome === 'stalled');
    if (signal.aborted || !(outcome === 'completed' || hasRunItsCourse)) return ending;
    if (outcome !== 'completed' && kept === 0)
      return tried > 0
        ? { outcome: 'stalled', reason: `No gain was found. ${reason}`, hint: ending.hint }
        : ending;
    await this.#scales.discard(step);
    recorder.record({ type: 'search.ended', step: step.id, reason });
    return { outcome: 'completed', reason };
  }

  /**
   * Measures the run's result against its base, afresh, and adds that figure to the conclusion. Returns undefined
   * if the result misses its target after all, so that the tries go on.
   */
  async close(conclusion: Conclusion): Promise<Conclusion | undefined> {
    const { job, recorder, signal } = this.#parts;
    const step = job.steps.find(({ measure }) => measure);
    const known = searchOf(recorder.state);
    const isCompleted = conclusion.outcome === 'completed';
    if (!step || !known || conclusion.outcome === 'error' || (signal.aborted && !isCompleted))
      return conclusion;
    const [base, tip] = [await this.#treeOf('base'), await this.#treeOf('tip')];
    if (known.kept > 0 && base !== tip && known.closing?.tree !== tip) {
      const closing = await this.#measure(step, 'closing', [base, tip], signal);
      if (!closing) return conclusionOfAbort(signal);
      if (closing.failure && isCompleted)
        return explainFailure(step, closing.failure, 'failed', this.#parts.job.settings);
    }
    const search = searchOf(recorder.state) ?? known;
    if (isCompleted && search.target !== undefined && !search.isAtTarget) {
      const reason = 'measured afresh, the number misses its target';
      recorder.record({
        type: 'step.reopened',
        step: step.id,
        digest: step.digest,
        reason,
        resumesSearch: true,
      });
      return undefined;
    }
    if (!isCompleted && search.kept === 0) return conclusion;
    const figure = `Kept ${search.kept} of ${search.tried === 1 ? '1 try' : `${search.tried} tries`}: ${describeProgress(search)}`;
    const doubt = isDisproved(search) ? ', which does not confirm a gain' : '';
    return {
      ...conclusion,
      reason: `${figure}${doubt}. ${isCompleted ? search.ending : conclusion.reason}`,
    };
  }

  get #scales(): Scales {
    const { scales } = this.#parts.integrator;
    if (!scales) throw new Error('A measure needs a branch');
    return scales;
  }

  #treeOf(commit: 'base' | 'tip'): Promise<string> {
    return this.#scales.treeOf(this.#parts.recorder.state.branch?.[commit] ?? '');
  }

  #measure(
    step: Step,
    purpose: EventOf<'measure.started'>['purpose'],
    trees: string[],
    signal: AbortSignal,
  ): Promise<Measurement | undefined> {
    return takeMeasurement({ ...this.#parts, scales: this.#scales, signal }, step, purpose, trees);
  }

  async #keepTimeToClose(maxTimeMs: number): Promise<void> {
    const { recorder, signal } = this.#parts;
    const endsAt = Date.now() + maxTimeMs;
    const closingMs = (): number => {
      const { runs = 0, measuringMs = 0, hasVaried, proof } = searchOf(recorder.state) ?? {};
      const checksMs = proof?.results.reduce((sum, it) => sum + it.durationMs, 0) ?? 0;
      const runsMs =
        (measuringMs / Math.max(1, runs)) * CLOSING_RUNS[hasVaried ? 'noisy' : 'steady'];
      return Math.min(
        maxTimeMs / 2,
        Math.max(LEAST_CLOSING_MS, maxTimeMs / 100) + 2 * checksMs + runsMs,
      );
    };
    while (!signal.aborted && Date.now() < endsAt - closingMs())
      await sleepUntil(Math.min(Date.now() + 1000, endsAt - closingMs()), signal);
    if (!signal.aborted && !searchOf(recorder.state)?.ending)
      this.#timeUp.abort(new Halt(timeCap(maxTimeMs)));
  }
}

/** Whether the closing measurement has failed to show the gains that were kept. */
export function isDisproved(search: Pick<SearchState, 'closing'> | undefined): boolean {
  return (search?.closing?.comparison?.verdict ?? 'gain') !== 'gain';
}

function explainFailure(
  { measure }: Step,
  { ended, output, isOfSetup }: NonNullable<Measurement['failure']>,
  outcome: Outcome,
  { sandbox }: Settings,
): Conclusion {
  const ofSandbox = sandbox ? ' The sandbox lets it write there, and in $TMPDIR.' : '';
  const tail = clip(output.split('\n').slice(-5).join('\n'), 1000);
  return {
    outcome,
    reason: `The measure \`${measure?.command}\` failed (${ended})${tail && `: ${tail}`}`,
    hint: isOfSetup
      ? 'The setup ran in a clean checkout, which has only committed files. Correct --setup, and run it again.'
      : `It must exit with 0, and end its standard output with a number. It runs in a clean checkout, which has only committed files and what --setup makes.${ofSandbox}`,
  };
}
