import { relative } from 'node:path';
import { listUncommitted, type Repository } from '@ci/sandbox/internal';
import { listSome } from '@ci/schema/internal';
import type { Job } from '../engine/job.js';

/** Points out the user's changes that worktrees will lack. The plan and config are read where they are. */
export async function uncommittedWarnings(
  repository: Repository,
  { project, source, ownFiles }: Pick<Job, 'project' | 'source' | 'ownFiles'>,
): Promise<string[]> {
  const { root, configFiles, templatesDir } = project;
  const unneeded = [
    ...[...configFiles, templatesDir, ...ownFiles].map((path) => relative(root, path)),
    ...(source.kind === 'goal' ? [] : [source.file]),
  ];
  const files = (await listUncommitted(repository)).filter(
    (path) => !unneeded.some((it) => path === it || path.startsWith(`${it}/`)),
  );
  if (files.length === 0) return [];
  return [
    `The worktrees will lack your uncommitted changes to ${listSome(files, 5)}. Commit them first if the work needs them.`,
  ];
}
