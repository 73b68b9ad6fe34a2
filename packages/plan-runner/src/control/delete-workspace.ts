import { existsSync } from 'node:fs';
import { discard, sweepDrafts } from '@ci/files';
import { deleteCheckpoints } from '@ci/git';
import { openWorkspace, type Project, WorkspaceNotFoundError } from '@ci/workspace';
import { lockWorkspace, workspacePath, writeHiddenChecks } from '@ci/workspace/internal';
import { endCrashedRun } from '../places/leftovers.js';
import { checkpointsIdOf } from '../places/workspace-ids.js';
import { deleteWorktreeFolder } from '../places/worktree-folder.js';

/** Which workspace to delete. */
export interface DeleteRequest {
  project: Project;
  name: string;
  env: NodeJS.ProcessEnv;
  /** Runs first, under the workspace's lock. If it throws, nothing is deleted. */
  before?: () => Promise<void>;
}

/**
 * Deletes a workspace, its checkpoints and its worktrees, even if its metadata cannot be read. Its branch stays.
 * @throws WorkspaceBusyError while it runs.
 */
export async function deleteWorkspace({
  project,
  name,
  env,
  before,
}: DeleteRequest): Promise<void> {
  const path = workspacePath(project, name);
  if (!existsSync(path)) throw new WorkspaceNotFoundError(name);
  const lock = lockWorkspace({ name, path });
  try {
    const id = await openWorkspace(project, name).then(checkpointsIdOf, () => undefined);
    // An agent that outlived its runner would go on writing to the folder.
    await endCrashedRun(path).catch(() => undefined);
    await before?.();
    sweepDrafts(project.workspacesDir);
    await deleteWorktreeFolder(project, { name, path }, env);
    discard(path);
    writeHiddenChecks(project, path, undefined);
    if (id) await deleteCheckpoints({ root: project.root, id, env });
  } finally {
    lock.release();
  }
}
