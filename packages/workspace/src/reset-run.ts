import { existsSync, rmSync } from 'node:fs';
import type { Metadata } from '@ci/schema';
import { clearStatusFile, Journal, type RunState } from '@ci/status/internal';
import { workspaceFile } from './layout.js';
import { NOT_YET_RUN } from './metadata-file.js';
import { lockWorkspace } from './run-lock.js';
import { removeNote } from './steering.js';

interface Resettable {
  name: string;
  path: string;
  updateMetadata(updates: Partial<Metadata>): Promise<unknown>;
}

/**
 * Forgets a workspace's run. `before` is given the run's state first, under the workspace's lock.
 * @throws WorkspaceBusyError while the workspace is running.
 */
export async function resetRun(
  workspace: Resettable,
  before?: (run: RunState) => Promise<void>,
): Promise<void> {
  const lock = lockWorkspace(workspace);
  try {
    const journal = new Journal(workspaceFile(workspace.path, 'journal'), { trustCache: true });
    const { state } = journal;
    await before?.(state);
    await workspace.updateMetadata(NOT_YET_RUN);
    const statusFile = workspaceFile(workspace.path, 'status');
    if (existsSync(statusFile)) clearStatusFile(statusFile);
    rmSync(workspaceFile(workspace.path, 'progress'), { force: true });
    // A note that no run has received yet is kept for the next run.
    for (const { id } of state.notes) removeNote(workspace, id);
    if (state.begun) journal.append({ type: 'run.reset', time: new Date().toISOString() });
    journal.close();
  } finally {
    lock.release();
  }
}
