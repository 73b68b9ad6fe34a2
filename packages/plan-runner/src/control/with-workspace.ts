import type { Lock } from '@ci/files/internal';
import { gitVersion, openRepository } from '@ci/sandbox/internal';
import {
  createWorkspace,
  hideWorkspacesFromGit,
  lockProjectFiles,
  lockWorkspace,
  openWorkspace,
  type Workspace,
} from '@ci/workspace/internal';
import type { Host } from '../model/job.js';
import { remembered } from '../sources/protected-config.js';
import type { Start, StartRequest } from '../sources/resolve-start.js';

/** Opens or creates a start's workspace, and holds its locks while `body` runs. */
export async function withWorkspace<Result>(
  { project, name, env, options = {} }: StartRequest & Pick<Host, 'env'>,
  { path, exists, settings, task }: Start & { task?: string },
  body: (workspace: Workspace) => Promise<Result>,
): Promise<Result> {
  // A start that cannot work leaves no workspace behind.
  await (settings.branch && !exists ? openRepository : gitVersion)(project.root, env);

  const locks: Lock[] = [];
  try {
    hideWorkspacesFromGit(project);
    if (exists) locks.push(lockWorkspace({ name, path }));
    if (!settings.isApart) locks.push(lockProjectFiles(project));
    const workspace = exists
      ? await openWorkspace(project, name)
      : await createWorkspace(project, name, {
          ...options,
          instructions: task,
          config: remembered(options),
        });
    if (!exists) locks.push(lockWorkspace(workspace));
    return await body(workspace);
  } finally {
    for (const lock of locks) lock.release();
  }
}
