import { existsSync } from 'node:fs';
import type { Config } from '@ci/schema';
import { openProject, openWorkspace, type Project } from '@ci/workspace';
import { secretsOfProject, workspaceConfig, workspacePath } from '@ci/workspace/internal';
import { printWarnings, redactWith } from './output/print.js';

/** Opens the project of the current folder, and has its secrets masked in all that is printed from here on. */
export function currentProject(): Project {
  const project = currentProjectForOwnText();
  redactWith(secretsOfProject(project, process.env, { isQuick: true }).redact);
  return project;
}

/** Opens the project and prints its config's warnings. Use it only if the command prints no raw text of agents or checks. */
export function currentProjectForOwnText(): Project {
  const project = openProject({ cwd: process.cwd(), env: process.env });
  printWarnings(project.warnings);
  return project;
}

/** The config that applies to a workspace, which need not exist yet. */
export async function configOf(project: Project, name: string): Promise<Config> {
  if (!existsSync(workspacePath(project, name))) return project.config;
  return workspaceConfig(project, await (await openWorkspace(project, name)).getMetadata());
}
