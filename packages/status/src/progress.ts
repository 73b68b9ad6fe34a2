import type { EventOf, Outcome } from '@ci/schema';
import { readRunState } from './fold-cache.js';

/** How far a run has come. */
export interface RunProgress {
  /** An estimate, since the last reset. */
  costUsd: number;
  /** Agent calls that cannot be priced. */
  unpricedCalls: number;
  steps: StepProgress[];
  /** How its latest start ended. Absent while that runs, and after a crash. */
  end?: EventOf<'run.finished'>;
}

/** How far a goal, a phase or a pipeline's step has come. */
export interface StepProgress {
  id: string;
  title: string;
  status: 'pending' | 'running' | 'skipped' | Outcome;
  attempts: number;
}

/**
 * What a journal adds up to, or undefined if there is none.
 * @throws IterateError if it is damaged, or of a newer version.
 */
export function readProgress(journalPath: string): RunProgress | undefined {
  const run = readRunState(journalPath);
  if (!run) return undefined;
  const steps = run.steps.map(({ id, title, status, attempts }) => ({
    id,
    title,
    status,
    attempts,
  }));
  return { costUsd: run.costUsd, unpricedCalls: run.unpricedCalls, steps, end: run.end };
}
