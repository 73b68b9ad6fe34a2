import { openProject, type Project } from '@ci/workspace';
import { printWarnings } from './output/print.js';

/** The project that the command was typed in. It warns of what is odd in the config. */
export function currentProject(): Project {
  const project = openProject({ cwd: process.cwd(), env: process.env });
  printWarnings(project.warnings);
  return project;
}
