import { setTimeout as sleep } from 'node:timers/promises';
import { lockHolder } from '@ci/files';
import { IterateError } from '@ci/schema';
import { type Workspace } from '@ci/workspace';
import { readSnapshot, request, workspaceFile } from '@ci/workspace/internal';
import { endCrashedRun } from '../integrate/leftovers.js';
import type { Host } from '../model/host.js';

const STOP_TIMEOUT_MS = 20_000;
const POLL_MS = 50;

/**
 * Stops a live run and waits until it has ended. If the run has crashed, its leftover processes are
 * ended, and with `workers` its jobs on other machines too.
 */
export async function stopRun(
  workspace: Workspace,
  { workers, env }: Pick<Host, 'workers' | 'env'> = { env: {} },
): Promise<{ wasRunning: boolean; leftovers: number; jobs: number }> {
  const deadline = Date.now() + STOP_TIMEOUT_MS;
  const { pid } = readSnapshot(workspace);
  const wasRunning = pid !== undefined;
  while (wasRunning && lockHolder(workspaceFile(workspace.path, 'runLock')) === pid) {
    if (Date.now() > deadline) {
      throw new IterateError('NOT_STOPPING', `The runner (pid ${pid}) does not respond`, {
        hint: `If it is suspended, continue it: kill -CONT ${pid}`,
      });
    }
    request(workspace, 'stop');
    await sleep(POLL_MS);
  }
  const leftovers = await endCrashedRun(workspace.path);
  return {
    wasRunning,
    leftovers,
    jobs: (!wasRunning && (await workers?.stopJobs(workspace, { env }))) || 0,
  };
}
