import { existsSync } from 'node:fs';
import { discard, sweepDrafts } from '@ci/files';
import { deleteCheckpoints } from '@ci/git';
import { deleteWorktreeFolder } from '@ci/git/internal';
import { readRunState } from '@ci/status/internal';
import { openWorkspace, WorkspaceNotFoundError } from '@ci/workspace';
import {
  lockWorkspace,
  workspaceFile,
  workspacePath,
  writeHiddenChecks,
} from '@ci/workspace/internal';
import { endCrashedRun } from '../integrate/leftovers.js';
import { checkpointsIdOf } from '../places/workspace-ids.js';
import { abandonJobs, type ForgetRequest } from './reset-workspace.js';

/** Which workspace to delete. */
export interface DeleteRequest extends ForgetRequest {
  /** Runs first, under the workspace's lock. If it throws, nothing is deleted. */
  before?: () => Promise<void>;
}

/**
 * Deletes a workspace, its checkpoints and its worktrees, even if its metadata cannot be read. Its branch stays.
 * @throws WorkspaceBusyError while it runs.
 */
export async function deleteWorkspace(request: DeleteRequest): Promise<{ warnings: string[] }> {
  const { project, name, env, before } = request;
  const path = workspacePath(project, name);
  if (!existsSync(path)) throw new WorkspaceNotFoundError(name);
  const lock = lockWorkspace({ name, path });
  try {
    const workspace = await openWorkspace(project, name).catch(() => undefined);
    const id = workspace && (await checkpointsIdOf(workspace));
    // An agent that outlived its runner would go on writing to the folder.
    await endCrashedRun(path).catch(() => undefined);
    await before?.();
    const run = await Promise.resolve(workspaceFile(path, 'journal'))
      .then(readRunState)
      .catch(() => undefined);
    const warnings = workspace && run ? await abandonJobs(request, workspace, run) : [];
    sweepDrafts(project.workspacesDir);
    await deleteWorktreeFolder(project, { name, path }, env);
    discard(path);
    writeHiddenChecks(project, path, undefined);
    if (id) await deleteCheckpoints({ root: project.root, id, env });
    return { warnings };
  } finally {
    lock.release();
  }
}
