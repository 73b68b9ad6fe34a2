import { toIterateError } from '@ci/schema';
import type { RunState } from '@ci/status/internal';
import type { Project, Workspace } from '@ci/workspace';
import { printWarnings } from './output/print.js';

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
  const { dropRun } = await import('./drop-run.js');
  await dropRun(workspace, { queue, remote, root, env: process.env }).catch((error: unknown) =>
    printWarnings([
      `Its jobs may be left on workers, or its refs on the remote. ${toIterateError(error).message}`,
    ]),
  );
}
