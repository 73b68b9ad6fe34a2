import { setTimeout as sleep } from 'node:timers/promises';
import { lockHolder } from '@ci/files';
import { IterateError } from '@ci/schema';
import { readRunState } from '@ci/status/internal';
import { type Workspace } from '@ci/workspace';
import { readSnapshot, request, workspaceFile } from '@ci/workspace/internal';
import { endOwnLeftovers } from './leftovers.js';

const STOP_TIMEOUT_MS = 20_000;
const POLL_MS = 50;

/** Stops a live run and waits until it has ended. If the run has crashed, its leftover processes are ended. */
export async function stopRun(
  workspace: Workspace,
): Promise<{ wasRunning: boolean; leftovers: number }> {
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
  return { wasRunning, leftovers: await endCrashedRun(workspace.path) };
}

/**
 * Ends the processes left by the last start of a workspace that has no live runner, and returns
 * their number.
 */
export async function endCrashedRun(path: string): Promise<number> {
  const run = readRunState(workspaceFile(path, 'journal'));
  const hasNewRunner = run?.start && run.start.pid === lockHolder(workspaceFile(path, 'runLock'));
  return run && !hasNewRunner ? endOwnLeftovers(run) : 0;
}
