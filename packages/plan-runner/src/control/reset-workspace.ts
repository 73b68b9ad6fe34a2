import { toIterateError } from '@ci/schema';
import type { RunState } from '@ci/status/internal';
import { openWorkspace, type Project, Workspace } from '@ci/workspace';
import { resetRun } from '@ci/workspace/internal';
import type { WorkersPlugin } from '../model/host.js';

/** Which workspace's run to forget. */
export interface ForgetRequest {
  project: Project;
  name: string;
  env: NodeJS.ProcessEnv;
  /** `workers` of `@ci/worker`, with which the jobs and refs that the run has left there are removed. */
  workers?: Pick<WorkersPlugin, 'dropJobs'>;
}

/**
 * Forgets a workspace's run, so that its steps run again. Its settings and its branch stay.
 * @throws WorkspaceBusyError while it runs.
 */
export async function resetWorkspace(request: ForgetRequest): Promise<{ warnings: string[] }> {
  const workspace = await openWorkspace(request.project, request.name);
  let warnings: string[] = [];
  await resetRun(workspace, async (run) => {
    warnings = await abandonJobs(request, workspace, run);
  });
  return { warnings };
}

/** Removes what a run has left on workers. A failure is only a warning, since its Redis or remote may be gone for good. */
export async function abandonJobs(
  { project: { root }, env, workers }: ForgetRequest,
  workspace: Workspace,
  { start, end, steps }: RunState,
): Promise<string[]> {
  const { queue, remote } = start?.options ?? {};
  if (!queue || !remote) return [];
  const hasCleanedUp = end && !steps.some(({ job }) => job);
  const warning = 'Its jobs may be left on workers, or its refs on the remote.';
  if (!workers)
    return hasCleanedUp ? [] : [`${warning} Give workers of @ci/worker to have them removed.`];
  return workers.dropJobs(workspace, { queue, remote, root, env }).then(
    () => [],
    (error: unknown) => (hasCleanedUp ? [] : [`${warning} ${toIterateError(error).message}`]),
  );
}
