import { existsSync } from 'node:fs';
import type { Config } from '@ci/schema';
import { openProject, openWorkspace, type Project } from '@ci/workspace';
import { workspaceConfig, workspacePath } from '@ci/workspace/internal';
import { printWarnings } from './output/print.js';

/** Opens the project of the current folder, and prints any warnings about its config. */
export function currentProject(): Project {
  const project = openProject({ cwd: process.cwd(), env: process.env });
  printWarnings(project.warnings);
  return project;
}

/** The config that applies to a workspace, which need not exist yet. */
export async function configOf(project: Project, name: string): Promise<Config> {
  if (!existsSync(workspacePath(project, name))) return project.config;
  return workspaceConfig(project, await (await openWorkspace(project, name)).getMetadata());
}
