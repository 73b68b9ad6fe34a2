import { existsSync } from 'node:fs';
import type { Project } from '@ci/workspace';
import { workspaceFile, workspacePath } from '@ci/workspace/internal';

/** The environment for a workspace's agents and checks outside a run. If the workspace has used a forge, its token is hidden. */
export async function envOf(project: Project, name: string): Promise<NodeJS.ProcessEnv> {
  if (!existsSync(workspaceFile(workspacePath(project, name), 'forge'))) return process.env;
  return (await import('@ci/forge/internal')).withTokensHidden(process.env);
}
