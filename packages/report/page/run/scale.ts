import type { Entry } from '../../src/model.js';

/** The time axis of a run. It leaves out the time in which no runner was alive. */
export interface Scale {
  /** When the run began, and the latest time that it has reached. */
  from: number;
  to: number;
  durationMs: number;
  /** The position of a time on the axis, from 0 to 100. The default is the end of the run. */
  percentAt(time?: number): number;
  /** The position on the axis of each start after the first. */
  restarts: number[];
}

export function scaleOf(entries: Entry[], now: number): Scale {
  const starts = entries.flatMap((it) =>
    it.kind === 'start' ? { from: it.from, to: Math.max(it.to ?? now, it.from) } : [],
  );
  const elapsedAt = (time: number): number =>
    starts.reduce((sum, { from, to }) => sum + Math.min(Math.max(time, from), to) - from, 0);
  const to = starts.at(-1)?.to ?? now;
  const durationMs = elapsedAt(to);
  const percentAt = (time = to): number => (100 * elapsedAt(time)) / (durationMs || 1);
  return {
    from: starts[0]?.from ?? now,
    to,
    durationMs,
    percentAt,
    restarts: starts.slice(1).map((it) => percentAt(it.from)),
  };
}
