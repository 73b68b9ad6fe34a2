import { oneLine } from '@ci/files';
import { clip } from '@ci/schema';
import { formatNumber } from '@ci/schema/internal';
import type { RunState } from '@ci/status/internal';
import { chooseTries, describeMeasuring, describeProgress, searchOf } from '@ci/status/internal';
import type { Colors } from './print.js';

const MAX_TRIES = 12;

/** A run's number over time: where it stands, some of its tries with the kept ones preferred, and what measuring took. */
export function searchLines(run: RunState, { green, dim }: Colors): string[] {
  const search = searchOf(run);
  if (!search) return [];
  const { tries, tried, target } = search;
  const rows = chooseTries(tries, MAX_TRIES).map((it) => ({
    ...it,
    value: it.comparison ? formatNumber(it.comparison.after, !it.comparison.interval) : '–',
  }));
  const widthOf = (key: 'attempt' | 'value'): number =>
    Math.max(...rows.map((it) => String(it[key]).length));
  return [
    `${describeProgress(search)}${target === undefined ? '' : `; the target is ${target}`}`,
    ...rows.map(({ attempt, value, isKept, idea, result }) => {
      const line = `${String(attempt).padStart(widthOf('attempt'))}  ${value.padStart(widthOf('value'))}  ${clip(oneLine(idea), 50)}`;
      return isKept ? `${green('✓')} ${line}` : dim(`✗ ${line} (${clip(oneLine(result), 60)})`);
    }),
    ...(tried > rows.length ? [`and ${tried - rows.length} more, in the report`] : []),
    dim(describeMeasuring(search)),
  ];
}
