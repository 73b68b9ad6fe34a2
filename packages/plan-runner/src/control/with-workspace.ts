import type { Lock } from '@ci/files';
import { gitVersion, openRepository } from '@ci/git/internal';
import { findSandboxProblem } from '@ci/sandbox/internal';
import { DEFAULT_CONFIG } from '@ci/schema';
import { createWorkspace, openWorkspace, type Project, type Workspace } from '@ci/workspace';
import { hideWorkspacesFromGit, lockProjectFiles, lockWorkspace } from '@ci/workspace/internal';
import type { Host } from '../model/job.js';
import { remembered } from '../sources/protected-config.js';
import type { Start, StartRequest } from '../sources/resolve-start.js';
import { AgentRegistry, type NeededAgents } from './agent-registry.js';

/** Opens or creates a start's workspace, and holds its locks while `body` runs. */
export async function withWorkspace<Result>(
  request: StartRequest & Pick<Host, 'env'> & { neededAgents: NeededAgents },
  { path, exists, config, settings, task }: Start & { task?: string },
  body: (workspace: Workspace, agentOf: AgentRegistry['agentOf']) => Promise<Result>,
): Promise<Result> {
  const { project, name, env, options = {}, neededAgents } = request;
  const registry = new AgentRegistry(request, config);
  // A start that cannot work leaves no workspace behind.
  await Promise.all([
    !options.queue && registry.checkReady(neededAgents, settings),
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
    return await body(workspace, registry.agentOf);
  } finally {
    for (const lock of locks) lock.release();
  }
}

/**
 * A workspace that a run creates stores no copy of the notify settings, so that it follows later
 * changes to the config.
 */
function withoutNotifyKeys(project: Project): Project {
  const { notifyUrl, notifyEvents } = DEFAULT_CONFIG;
  return { ...project, config: { ...project.config, notifyUrl, notifyEvents } };
}
