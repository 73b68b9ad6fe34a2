import type { Lock } from '@ci/files';
import { findSandboxProblem, gitVersion, openRepository } from '@ci/sandbox/internal';
import { DEFAULT_CONFIG } from '@ci/schema';
import { createWorkspace, openWorkspace, type Project, type Workspace } from '@ci/workspace';
import { hideWorkspacesFromGit, lockProjectFiles, lockWorkspace } from '@ci/workspace/internal';
import type { Host } from '../model/job.js';
import { remembered } from '../sources/protected-config.js';
import type { Start, StartRequest } from '../sources/resolve-start.js';
import { type Lineup, Roster } from './roster.js';

/** Opens or creates a start's workspace, and holds its locks while `body` runs. */
export async function withWorkspace<Result>(
  request: StartRequest & Pick<Host, 'env'> & { lineup: Lineup },
  { path, exists, config, settings, task }: Start & { task?: string },
  body: (workspace: Workspace, agentOf: Roster['agentOf']) => Promise<Result>,
): Promise<Result> {
  const { project, name, env, options = {}, lineup } = request;
  const roster = new Roster(request, config);
  // A start that cannot work leaves no workspace behind.
  await Promise.all([
    !options.queue && roster.checkReady(lineup, settings),
    (settings.branch && !exists ? openRepository : gitVersion)(project.root, env),
    settings.sandbox &&
      !options.queue &&
      findSandboxProblem(env).then((problem) => problem && Promise.reject(problem)),
  ]);

  const locks: Lock[] = [];
  try {
    hideWorkspacesFromGit(project);
    if (exists) locks.push(lockWorkspace({ name, path }));
    if (!settings.isApart) locks.push(lockProjectFiles(project));
    const workspace = exists
      ? await openWorkspace(project, name)
      : await createWorkspace(withoutNotifyKeys(project), name, {
          ...options,
          instructions: task,
          config: remembered(options),
        });
    if (!exists) locks.push(lockWorkspace(workspace));
    return await body(workspace, roster.agentOf);
  } finally {
    for (const lock of locks) lock.release();
  }
}

/** A workspace that a run makes for itself keeps no copy of these, so that it follows the config as that changes. */
function withoutNotifyKeys(project: Project): Project {
  const { notifyUrl, notifyEvents } = DEFAULT_CONFIG;
  return { ...project, config: { ...project.config, notifyUrl, notifyEvents } };
}
