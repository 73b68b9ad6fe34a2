import type { Metric, RunEvent } from '@ci/schema';
import { formatDuration, plural } from '@ci/schema';
import type { Comparison, Measure, Measurement } from '@ci/schema/internal';
import { formatNumber } from '@ci/schema/internal';
import type { EventLine } from './event-line.js';
import type { RunState, Search, Try } from './run-state.js';

/** A run's search, with its measure. Undefined unless its goal is a number, and that has been measured. */
export function searchOf({
  steps,
}: Pick<RunState, 'steps'>): (Search & Measure & Metric) | undefined {
  const { measure, search } = steps.find((it) => it.search) ?? {};
  const { first, best } = search ?? {};
  return measure && search && first !== undefined && best !== undefined
    ? { ...search, ...measure, first, best }
    : undefined;
}

export function metricOf(run: Pick<RunState, 'steps'>): Metric | undefined {
  const search = searchOf(run);
  if (!search) return undefined;
  const { direction, first, best, tried, kept } = search;
  return { direction, first, best, tried, kept };
}

/** Formats a comparison, as in `100 → 60, -40% (95% interval -42% to -38%, from 10 pairs)`. */
export function describeComparison({ before, after, interval, pairs }: Comparison): string {
  const [from, to] = [before, after].map((it) => formatNumber(it, !interval));
  const sized = (change: number): string =>
    `${change > 0 ? '+' : ''}${before === 0 ? formatNumber(change) : `${Number(((100 * change) / Math.abs(before)).toPrecision(3))}%`}`;
  if (!interval)
    return before === after
      ? `it stays at ${from}`
      : `${from} → ${to}, ${sized(after - before)} (the same in every run)`;
  return `${from} → ${to}, ${sized(after - before)} (95% interval ${interval.map(sized).join(' to ')}, from ${plural(pairs, 'pair')})`;
}

/** Says why a measurement shows no gain, or what gain it shows. */
export function describeMeasurement({ comparison, failure }: Measurement): string {
  if (!comparison)
    return `the measure failed${failure?.isOfBest ? ' without the work' : ''} (${failure?.ended})`;
  const verdicts = { gain: 'a gain', loss: 'a loss', none: 'no gain' };
  return `${verdicts[comparison.verdict]}: ${describeComparison(comparison)}`;
}

/** Where a search's number stands, against where it began. */
export function describeProgress({
  first,
  best,
  closing,
  kept,
  hasVaried,
}: Search & Metric): string {
  if (closing?.comparison) return `${describeComparison(closing.comparison)}, measured afresh`;
  return [...(kept > 0 ? [first] : []), best].map((it) => formatNumber(it, !hasVaried)).join(' → ');
}

export function describeMeasuring({ measuringMs, runs }: Search): string {
  return `Measuring took ${formatDuration(measuringMs)}, in ${plural(runs, 'run')}`;
}

/** At most so many tries, in their order: the latest that were kept, and then the latest of the others. */
export function chooseTries(tries: Try[], most: number): Try[] {
  const chosen = new Set(
    tries.toSorted((a, b) => Number(a.isKept) - Number(b.isKept)).slice(-most),
  );
  return tries.filter((it) => chosen.has(it));
}

/** Describes the events of a search. */
export function describeSearching(event: RunEvent): EventLine | undefined {
  if (event.type === 'measure.read')
    return { tone: 'chatter', text: `Read ${event.values.join(' and ')}` };
  if (event.type !== 'measure.finished') return undefined;
  const { purpose, comparison, failure } = event;
  if (!comparison)
    return { tone: 'bad', text: `The measure failed (${failure?.ended})`, detail: failure?.output };
  if (purpose === 'opening')
    return {
      tone: 'plain',
      text: `The number stands at ${formatNumber(comparison.after, !comparison.interval)}, and ${comparison.interval ? 'varies from run to run' : 'is the same in every run'}`,
    };
  return {
    tone: comparison.verdict === 'gain' ? 'good' : purpose === 'try' ? 'chatter' : 'warning',
    text: `Measured ${purpose === 'closing' ? 'against the start, afresh, ' : ''}${describeMeasurement(event)}`,
  };
}
