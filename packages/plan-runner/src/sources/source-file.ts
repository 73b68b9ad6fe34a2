import { realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { digestText, statIfPresent } from '@ci/files';
import type { Project } from '@ci/workspace';

const MAX_NAME_LENGTH = 80;

/**
 * A path as the journal and messages give it: relative to the project, even if it was reached
 * through a link.
 */
export function projectPath({ root }: Project, path: string): string {
  const absolute = resolve(root, path);
  const direct = relative(root, absolute);
  if (!direct.startsWith('../') || !statIfPresent(dirname(absolute))) return direct;
  const real = relative(realpathSync(root), join(realpathSync(dirname(absolute)), basename(path)));
  return real.startsWith('../') ? direct : real;
}

/** The workspace of the plan or pipeline at that path in the project: `docs/auth.md` gives `docs-auth`. */
export function workspaceNameOf(project: Project, path: string): string {
  const file = projectPath(project, path);
  const stem = file.replace(/(?<=[^/.])\.\w+$/, '').toLowerCase();
  const name = stem.replace(/[^\w-]+/g, '-').replace(/^-+|-+$/g, '');
  const isDistinctive = name !== '' && name.length <= MAX_NAME_LENGTH && !/\P{ASCII}/u.test(stem);
  return isDistinctive
    ? name
    : `${name.slice(0, MAX_NAME_LENGTH) || 'plan'}-${digestText(file).slice(0, 6)}`;
}
