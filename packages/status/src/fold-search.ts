import type { EventOf, JournalEvent, StepOutline } from '@ci/schema';
import { clip, listSome } from '@ci/schema';
import { describeComparison } from './describe-search.js';
import type { Search, StepState, Try } from './run-state.js';
import { NO_STREAKS } from './streaks.js';

const MAX_TRIES = 300;
const MAX_TEXT_LENGTH = 200;
const NEW_SEARCH: Search = { runs: 0, measuringMs: 0, tried: 0, kept: 0, tries: [] };

/** A step's search at a new start. Another measure begins another search. */
export function restartSearch(
  { measure }: StepOutline,
  known: StepState | undefined,
): Search | undefined {
  if (!measure) return undefined;
  if (!known?.search || known.measure?.digest !== measure.digest) return NEW_SEARCH;
  return known.measure?.target === measure.target
    ? known.search
    : { ...known.search, isAtTarget: undefined };
}

/** Updates a step's search, once the rest of the event is folded in. A gain lands as any work does, but the step goes on. */
export function foldSearch(step: StepState, event: JournalEvent): StepState {
  const { search } = step;
  if (!search) return step;
  const set = (changes: Partial<Search>, of = step): StepState => ({
    ...of,
    search: { ...search, ...changes },
  });
  const goingOn: StepState = { ...step, status: 'running', doneAt: undefined };
  switch (event.type) {
    case 'measure.started':
      return search.readings?.key === event.key
        ? step
        : set({ readings: { key: event.key, values: [] } });
    case 'measure.read':
      return set(afterReading(search, event));
    case 'measure.finished':
      return set(afterMeasurement(search, event));
    case 'attempt.started':
      return set({ measurement: undefined, readings: undefined });
    case 'step.reopened':
      return event.resumesSearch ? set({ ending: undefined }) : step;
    case 'step.landed':
      return search.ending
        ? step
        : set(afterGain(search, step), { ...goingOn, streaks: NO_STREAKS });
    case 'attempt.finished': {
      if (search.ending) return step;
      if (event.decision.kind === 'done') return goingOn;
      const isClosed = !step.stage && step.attempts === event.attempt;
      return isClosed
        ? set(withTry(search, step, { isKept: false, result: event.decision.reason }))
        : step;
    }
    case 'step.discarded':
      return {
        ...step,
        stage: undefined,
        concerns: undefined,
        frozenEdits: undefined,
        gateFindings: undefined,
        review: undefined,
        verdict: undefined,
      };
    case 'search.ended': {
      const { evidence, ...proof } = search.proof ?? { results: [] };
      return set(
        { ending: event.reason },
        {
          ...step,
          ...proof,
          evidence: evidence && { ...evidence, attempt: step.attempts },
          status: 'completed',
          doneAt: event.time,
        },
      );
    }
    default:
      return step;
  }
}

function afterReading(
  search: Search,
  { values, durationMs }: EventOf<'measure.read'>,
): Partial<Search> {
  const { key = '', values: earlier = [] } = search.readings ?? {};
  return {
    readings: { key, values: [...earlier, values] },
    hasVaried: search.hasVaried || earlier.some(([value]) => value !== values[0]),
    runs: search.runs + values.length,
    measuringMs: search.measuringMs + durationMs,
  };
}

function afterMeasurement(
  search: Search,
  { purpose, tree, comparison, failure, isAtTarget = false }: EventOf<'measure.finished'>,
): Partial<Search> {
  const measurement = { tree, comparison, failure, isAtTarget };
  // If the command has failed on the branch, it must work there again before another agent is paid.
  if (purpose === 'try')
    return { measurement, ...(failure?.isOfBest && { isAtTarget: undefined }) };
  if (!comparison) return {};
  const { before, after: best } = comparison;
  return purpose === 'opening'
    ? { first: search.first ?? best, best, isAtTarget, readings: undefined }
    : { first: before, best, isAtTarget, readings: undefined, closing: measurement };
}

function afterGain(search: Search, step: StepState): Partial<Search> {
  const { work, results, verdict, evidence } = step;
  const { comparison, isAtTarget } = search.measurement ?? {};
  // A gain that landed in another clone has no measurement here.
  return {
    ...(comparison
      ? withTry(search, step, { isKept: true, result: describeComparison(comparison) })
      : { tried: search.tried + 1 }),
    kept: search.kept + 1,
    best: comparison?.after ?? search.best,
    isAtTarget,
    measurement: undefined,
    closing: undefined,
    proof: { work, results, verdict, evidence },
  };
}

function withTry(
  search: Search,
  { attempts: attempt, work }: StepState,
  outcome: Pick<Try, 'isKept' | 'result'>,
): Partial<Search> {
  const idea = work?.summary || work?.claim?.subject || listSome(work?.files ?? [], 5);
  const tries =
    search.tries.length < MAX_TRIES
      ? search.tries
      : search.tries.toSpliced(
          Math.max(
            0,
            search.tries.findIndex((it) => !it.isKept),
          ),
          1,
        );
  const latest = {
    attempt,
    idea: clip(idea, MAX_TEXT_LENGTH),
    isKept: outcome.isKept,
    result: clip(outcome.result, MAX_TEXT_LENGTH),
    comparison: search.measurement?.comparison,
  };
  return { tried: search.tried + 1, tries: [...tries, latest] };
}
