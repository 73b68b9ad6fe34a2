import { existsSync } from 'node:fs';
import { delimiter, join, relative } from 'node:path';
import { isWithin, listFolder } from '@ci/files';
import { isDependencyFolder, isIgnored, type Repository } from '@ci/git/internal';
import { listSome } from '@ci/schema';
import type { Step } from '@ci/schema/internal';
import type { Job } from '../model/job.js';

/** Stands for any worktree. */
const ELSEWHERE = '/worktree';

/**
 * Warns if the user's checkout has installed dependencies, or ignored files that environment variables name, and
 * no setup will make them in the worktrees. Otherwise the first agents would be paid for before a check showed it.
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
  for (const [name, value] of Object.entries(repository.relocation.listMoved(ELSEWHERE)))
    for (const part of value.split(delimiter).filter((it) => isWithin(it, ELSEWHERE))) {
      const path = join(repository.top, relative(ELSEWHERE, part));
      const isNamed = installed.some((it) => isWithin(path, join(project.root, it)));
      if (!isNamed && existsSync(path) && (await isIgnored(repository, path)))
        installed.push(`${relative(project.root, path)} (in ${name})`);
    }
  if (installed.length === 0) return [];
  return [
    `The worktrees will lack your ${listSome(installed, 3)}, which git ignores. If the checks need that, give --setup with the command that installs it, or --auto to have that found.`,
  ];
}
