import type { Entry } from '../../src/model.js';

/** The run's own time: the hours in which no runner was alive are left out. */
export interface Scale {
  /** When the run began, and how far it has come. */
  from: number;
  to: number;
  durationMs: number;
  /** From 0 to 100. With no time, the end. */
  percentAt(time?: number): number;
  /** Where a later start takes over. */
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
