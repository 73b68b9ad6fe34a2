import { join } from 'node:path';
import { listFolder } from '@ci/files';
import { isDependencyFolder, isIgnored, type Repository } from '@ci/git/internal';
import { listSome } from '@ci/schema';
import type { Step } from '@ci/schema/internal';
import type { Job } from '../model/job.js';

/**
 * Warns if the user's checkout has dependencies installed, and nothing will install them in the
 * worktrees. Otherwise the first agents would be paid for before a check showed it.
 */
export async function warnOfLackingSetup(
  repository: Repository,
  { project, settings }: Pick<Job, 'project' | 'settings'>,
  steps: Pick<Step, 'checks'>[],
): Promise<string[]> {
  if (settings.setup !== '' || steps.every(({ checks }) => checks.length === 0)) return [];
  const installed: string[] = [];
  for (const name of listFolder(project.root)) {
    const path = join(project.root, name);
    if (isDependencyFolder(path) && (await isIgnored(repository, path))) installed.push(name);
  }
  if (installed.length === 0) return [];
  return [
    `The worktrees will lack your ${listSome(installed, 3)}, which git ignores. If the checks need that, give --setup with the command that installs it, or --auto to have that found.`,
  ];
}
