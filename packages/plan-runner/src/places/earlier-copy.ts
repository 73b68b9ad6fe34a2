import { symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makeFolder, realPath, removeTree } from '@ci/files';
import { removeIfEmpty } from '@ci/files/internal';
import type { Checkpoints } from '@ci/git/internal';
import { errorCode } from '@ci/schema';
import type { Project } from '@ci/workspace';
import type { Check } from '../model/check.js';
import { inProjectCopy } from './project-copy.js';
import type { Shell } from './shell.js';

interface Work {
  project: Project;
  checkpoints: Checkpoints;
  /** The checkpoint from before the work. */
  from: string;
}

interface Io {
  shell: Shell;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
}

/**
 * Finds the checks that fail without a step's work. They run in a copy, so that the user's files
 * stay as they are. A check counts only if it passes in a second copy with the work, since some
 * checks fail in any copy.
 */
export async function findFailingInCopy(work: Work, checks: Check[], io: Io): Promise<string[]> {
  try {
    const failing = await inProjectCopy(work.project, io, async (copy) => {
      await undoWork(work, copy);
      return findFailing(checks, copy, io);
    });
    if (failing.length === 0) return [];
    const anyway = await inProjectCopy(work.project, io, (copy) => findFailing(checks, copy, io));
    return failing.filter((command) => !anyway.includes(command));
  } catch (error) {
    if (errorCode(error) === 'NOT_COPIED') return [];
    throw error;
  }
}

async function undoWork({ checkpoints, from }: Work, copy: string): Promise<void> {
  const changes = await checkpoints.versionsBetween(from, checkpoints.latest);
  // A link in the copy may lead back to the user's files, so nothing is written through one.
  const isReal = (file: string): boolean => realPath(dirname(file)) === dirname(file);
  for (const file of changes.map(({ path }) => join(copy, path)).filter(isReal)) {
    removeTree(file);
    for (let above = dirname(file); above !== copy; above = dirname(above)) removeIfEmpty(above);
  }
  for (const { path, before } of changes) {
    const file = join(copy, path);
    const content = before && isReal(file) && (await checkpoints.read(from, path));
    if (!content) continue;
    makeFolder(dirname(file));
    if (before.startsWith('120')) symlinkSync(content, file);
    else writeFileSync(file, content, { mode: before.startsWith('100755') ? 0o777 : 0o666 });
  }
}

async function findFailing(checks: Check[], cwd: string, { shell, signal }: Io): Promise<string[]> {
  const failing: string[] = [];
  for (const check of checks) {
    const inCopy = { ...check, env: { ...check.env, CLAUDE_ITERATE_PROJECT: cwd } };
    const result = await shell.run(inCopy, { cwd, signal, activity: 'checks' });
    if (!result?.passed) failing.push(check.command);
  }
  return failing;
}
