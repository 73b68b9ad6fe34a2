import { examineForge } from '@ci/forge';
import { hasTokenVariable } from '@ci/forge/internal';
import { FORGE_TOKEN } from '@ci/plan-runner/internal';
import type { Project } from '@ci/workspace';
import type { Finding } from './finding.js';

/** The forge is contacted only if the config or a token's variable shows that pull requests may be wanted. */
export async function examinePullRequests(
  env: NodeJS.ProcessEnv,
  project: Project,
): Promise<Finding[]> {
  const { pr, forge } = project.config;
  if (!pr && !forge && !hasTokenVariable(env)) return [];
  const name = 'forge';
  const { description = '', refusal, advice } = await examineForge({ project, env });
  const status = pr || env[FORGE_TOKEN] ? 'fail' : 'warn';
  return [
    refusal
      ? { name, status, detail: refusal.problem, remedy: refusal.remedy }
      : { name, status: 'ok', detail: description },
    ...advice.map(
      ({ problem, remedy }): Finding => ({
        name,
        status: 'warn',
        detail: problem,
        remedy: remedy || undefined,
      }),
    ),
  ];
}
