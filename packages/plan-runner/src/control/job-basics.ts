import type { Workspace } from '@ci/workspace';
import type { Job } from '../model/job.js';
import type { Start, StartRequest } from '../sources/resolve-start.js';

/** The part of a job that is the same for a goal, a plan and a pipeline. */
export function jobBasics(
  { project, options = {} }: Pick<StartRequest, 'project' | 'options'>,
  { settings, warnings }: Pick<Start, 'settings' | 'warnings'>,
  workspace: Workspace,
): Omit<Job, 'source' | 'steps' | 'protectedSettings'> {
  return { project, workspace, options, settings, warnings, ownFiles: [], sourceFiles: [] };
}
