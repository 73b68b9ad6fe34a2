import { toIterateError } from '@ci/schema';
import type { RunState } from '@ci/status/internal';
import type { Project, Workspace } from '@ci/workspace';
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

/**
 * Removes the jobs and refs that are left of a run that is being forgotten. A failure is only a
 * warning, since the run's Redis or remote may be gone for good.
 */
export async function abandonJobsOf(
  { root }: Project,
  workspace: Workspace,
  { start, end, steps }: RunState,
): Promise<void> {
  const { queue, remote } = start?.options ?? {};
  const hasCleanedUp = end && !steps.some(({ job }) => job);
  if (!queue || !remote || hasCleanedUp) return;
  const { dropRun } = await import('./worker-jobs.js');
  await dropRun(workspace, { queue, remote, root, env: process.env }).catch((error: unknown) =>
    printWarnings([
      `Its jobs may be left on workers, or its refs on the remote. ${toIterateError(error).message}`,
    ]),
  );
}
