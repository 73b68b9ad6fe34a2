import type { Lock } from '@ci/files';
import { gitVersion, openRepository } from '@ci/git/internal';
import { findSandboxProblem } from '@ci/sandbox/internal';
import { DEFAULT_CONFIG } from '@ci/schema';
import { createWorkspace, openWorkspace, type Project } from '@ci/workspace';
import { hideWorkspaces, lockProjectFiles, lockWorkspace } from '@ci/workspace/internal';
import type { Host } from '../model/host.js';
import type { Job } from '../model/job.js';
import { protectedConfig } from '../sources/protected-config.js';
import { AgentRegistry, type NeededAgents } from './agent-registry.js';
import type { Resolved } from './prepare-run.js';

/** Opens or creates a run's workspace, and holds its locks while `body` runs. */
export async function withWorkspace<Result>(
  { project, order: { name }, env, agent, start, compiled, warnings }: Resolved & Pick<Host, 'env'>,
  neededAgents: NeededAgents,
  body: (job: Job, agentOf: AgentRegistry['agentOf']) => Promise<Result>,
): Promise<Result> {
  const { path, exists, config, options, remembered } = start;
  const { settings, task } = compiled;
  const registry = new AgentRegistry({ project, agent, env }, config);
  // A start that cannot work leaves no workspace behind.
  await Promise.all([
    !settings.queue && registry.checkReady(neededAgents, settings),
    (settings.branch && !exists ? openRepository : gitVersion)(project.root, env),
    settings.sandbox &&
      !settings.queue &&
      findSandboxProblem(env).then((problem) => problem && Promise.reject(problem)),
  ]);

  const locks: Lock[] = [];
  try {
    hideWorkspaces(project);
    if (exists) locks.push(lockWorkspace({ name, path }));
    if (!settings.isApart) locks.push(lockProjectFiles(project));
    const workspace = exists
      ? await openWorkspace(project, name)
      : await createWorkspace(withoutNotifyKeys(project), name, {
          ...options,
          instructions: task,
          config: remembered,
        });
    if (!exists) locks.push(lockWorkspace(workspace));
    const protectedSettings = protectedConfig(project, workspace, remembered, compiled.protects);
    return await body(
      { ...compiled, project, workspace, options, remembered, warnings, protectedSettings },
      registry.agentOf,
    );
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
