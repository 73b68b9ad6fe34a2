import { toIterateError } from '@ci/schema';
import type { RunState } from '@ci/status/internal';
import { printWarnings } from './output/print.js';

/**
 * Stops the jobs that a killed coordinator has left on workers, and returns how many there were.
 * @throws IterateError if Redis cannot be used.
 */
export async function stopJobsOf(run: RunState | undefined): Promise<number> {
  const ids = run?.steps.flatMap(({ job }) => job?.id ?? []) ?? [];
  const queue = run?.start?.options?.queue;
  if (!queue || ids.length === 0) return 0;
  await (await import('./worker-jobs.js')).stopJobs(ids, { queue, env: process.env });
  return ids.length;
}

/** Stops the jobs of a run that is being forgotten. That must work even if its Redis is gone for good. */
export async function abandonJobsOf(run: RunState | undefined): Promise<void> {
  await stopJobsOf(run).catch((error: unknown) =>
    printWarnings([`Its jobs may still be running on workers. ${toIterateError(error).message}`]),
  );
}
