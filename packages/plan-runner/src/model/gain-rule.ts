// The rule that tells a gain from noise. It is pure, and test/gain-rule.test.ts simulates nights under it.

import type { Comparison, Measure } from '@ci/schema/internal';
import jStat from 'jstat';

/** The numbers of two runs that were made one after the other: the older tree's, and then the newer tree's. */
export type Pair = number[];

export interface Conditions extends Pick<Measure, 'direction'> {
  /** Whether the older tree's number has been seen to vary, in any earlier measurement. */
  hasVaried?: boolean;
}

/** Another pair is needed. `isSwapped` has the two trees change checkouts, so that neither gains by its place. */
export interface More {
  isSwapped: boolean;
}

/** Each `alpha` is the one-sided chance that noise alone passes one look at the pairs. */
const SCREENING = { leastPairs: 3, mostPairs: 20, alpha: 0.02, lossAlpha: 0.01 };
const CONFIRMATION = { every: 10, mostPairs: 60, alpha: 0.0002 };
/** A try is given up once its gain is clearly less than this share of the number. */
const LEAST_GAIN = 0.01;
const STEADY_PAIRS = 3;
const OPENING_RUNS = 5;
const CLOSING_PAIRS = 20;
/** This share of the values is ignored at each end, so that a few outliers decide nothing. */
const TRIM = 0.2;

/**
 * Judges a try. Its first pairs only screen it. A promising try is then judged on fresh pairs alone, so that the luck
 * which made it promising counts for nothing.
 */
export function judgeTry(pairs: Pair[], conditions: Conditions): Comparison | More {
  if (isSteady(pairs, conditions)) {
    const exact = compareExactly(pairs, conditions);
    const needed = exact.verdict === 'gain' ? STEADY_PAIRS : 1;
    return pairs.length >= needed ? exact : { isSwapped: pairs.length > 0 };
  }
  for (let count = SCREENING.leastPairs; count <= pairs.length; count++) {
    const seen = pairs.slice(0, count);
    const gain = gainIn(seen, conditions);
    if (gain.isAbove(SCREENING.alpha)) return confirm(pairs.slice(count), conditions);
    if (gain.isBelow(SCREENING.lossAlpha)) return compare(seen, 'loss');
    const least = LEAST_GAIN * Math.abs(seen[0]?.[0] ?? 0);
    // The lead that a try needs in order to go on rises from -1 at 8 pairs to 5 at 20.
    const isBehind = gain.lead <= (count - 12) / 2;
    if (count >= 8 && (isBehind || gain.isBelow(SCREENING.lossAlpha, least)))
      return compare(seen, 'none');
    if (count === SCREENING.mostPairs) return confirm(pairs.slice(count), conditions);
  }
  return { isSwapped: false };
}

function confirm(fresh: Pair[], conditions: Conditions): Comparison | More {
  const { every, mostPairs, alpha } = CONFIRMATION;
  if (fresh.length === 0 || fresh.length % every > 0) return { isSwapped: true };
  const gain = gainIn(fresh, conditions);
  if (gain.isAbove(alpha)) return compare(fresh, 'gain');
  const isBehind = gain.lead <= (fresh.length - 17) / 2.5;
  return isBehind || fresh.length >= mostPairs ? compare(fresh, 'none') : { isSwapped: true };
}

/** Compares a run's result with its start, on a number of pairs that does not depend on what they show. */
export function judgeResult(pairs: Pair[], conditions: Conditions): Comparison | More {
  const needed = isSteady(pairs, conditions) ? 2 : CLOSING_PAIRS;
  if (pairs.length < needed) return { isSwapped: pairs.length >= needed / 2 };
  if (isSteady(pairs, conditions)) return compareExactly(pairs, conditions);
  const gain = gainIn(pairs, conditions);
  return compare(pairs, gain.isAbove(0.025) ? 'gain' : gain.isBelow(0.025) ? 'loss' : 'none');
}

/** Says where a number stands, from single runs on one tree. */
export function judgeOpening(runs: number[][]): Comparison | More {
  if (runs.length < OPENING_RUNS) return { isSwapped: false };
  const values = runs.flat();
  const isExact = new Set(values).size === 1;
  const { mean, marginAt } = estimate(values);
  const value = isExact ? (values[0] ?? 0) : mean;
  const interval = isExact ? undefined : [-marginAt(0.025), marginAt(0.025)];
  return { verdict: 'none', before: value, after: value, interval, pairs: 0 };
}

function isSteady(pairs: Pair[], { hasVaried }: Conditions): boolean {
  return !hasVaried && pairs.every((pair) => pair.join() === pairs[0]?.join());
}

function compareExactly(pairs: Pair[], { direction }: Conditions): Comparison {
  const [before = 0, after = 0] = pairs[0] ?? [];
  const verdict =
    before === after ? 'none' : after < before === (direction === 'minimize') ? 'gain' : 'loss';
  return { verdict, before, after, pairs: pairs.length };
}

function compare(pairs: Pair[], verdict: Comparison['verdict']): Comparison {
  const { mean: before } = estimate(pairs.map(([value = 0]) => value));
  const { mean, marginAt } = estimate(pairs.map(changeIn));
  const interval = [mean - marginAt(0.025), mean + marginAt(0.025)];
  return { verdict, before, after: before + mean, interval, pairs: pairs.length };
}

function changeIn([before = 0, after = 0]: Pair): number {
  return after - before;
}

interface Gain {
  /** How many more pairs the newer tree has won than lost. */
  lead: number;
  isAbove(alpha: number): boolean;
  isBelow(alpha: number, bound?: number): boolean;
}

function gainIn(pairs: Pair[], { direction }: Conditions): Gain {
  const gains = pairs.map((it) => (direction === 'minimize' ? -1 : 1) * changeIn(it));
  const { mean, marginAt } = estimate(gains);
  return {
    lead: gains.reduce((sum, it) => sum + Math.sign(it), 0),
    isAbove: (alpha) => mean > marginAt(alpha),
    isBelow: (alpha, bound = 0) => mean + marginAt(alpha) < bound,
  };
}

/** A trimmed mean, with its one-sided margin of error by the t-test of Tukey and McLaughlin. */
function estimate(values: number[]): { mean: number; marginAt: (alpha: number) => number } {
  const { length } = values;
  const cut = Math.floor(length * TRIM);
  const inner = values.toSorted((a, b) => a - b).slice(cut, length - cut);
  const [least = 0, most = 0] = [inner[0], inner.at(-1)];
  const winsorized = values.map((it) => Math.min(Math.max(it, least), most));
  const error = Math.sqrt(
    (jStat.variance(winsorized, true) * (length - 1)) / (inner.length * (inner.length - 1)),
  );
  return {
    mean: jStat.mean(inner),
    marginAt: (alpha) => error * quantile(1 - alpha, inner.length - 1),
  };
}

const quantiles = new Map<string, number>();

function quantile(probability: number, freedom: number): number {
  const key = `${probability} ${freedom}`;
  const value = quantiles.get(key) ?? jStat.studentt.inv(probability, freedom);
  quantiles.set(key, value);
  return value;
}
