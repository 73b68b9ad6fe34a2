import type { EventOf, Outcome } from '@ci/schema';
import { readRunState } from './fold-cache.js';

/** How far a run has come. */
export interface RunProgress {
  /** The estimated cost since the last reset. */
  costUsd: number;
  /** The number of agent calls that cannot be priced. */
  unpricedCalls: number;
  steps: StepProgress[];
  /** How the latest start ended. It is absent while that start is running, and after a crash. */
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
 * Reads a run's progress from its journal. Returns undefined if there is no journal.
 * @throws IterateError if the journal is damaged, or of a newer version.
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
