import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makeFolder, removeTree, statIfPresent } from '@ci/files';
import type { Step } from '@ci/schema/internal';
import { ownVersionsDir, type ProtectedFolder } from '../model/place.js';

const MARKER = /^(?:<{7,}|\|{7,}|>{7,})(?: .*)?$/gm;

/** How git names a file that it had to move out of a folder's way. */
const SET_ASIDE = /~[0-9a-f]{40,}$/;

/**
 * The files that have conflict markers which `base` lacks, or that still have the temporary name
 * that git gave them.
 */
export async function findUnresolved(
  { root, checkpoints }: Pick<ProtectedFolder, 'root' | 'checkpoints'>,
  files: string[],
  base: string,
): Promise<string[]> {
  const markersIn = (content?: Buffer): string[] => content?.toString('latin1').match(MARKER) ?? [];
  const unresolved: string[] = [];
  for (const file of files) {
    const path = join(root, file);
    const markers = statIfPresent(path)?.isFile() ? markersIn(readFileSync(path)) : [];
    const old = markers.length > 0 ? markersIn(await checkpoints.read(base, file)) : [];
    const hasTemporaryName = SET_ASIDE.test(file) && existsSync(path);
    if (hasTemporaryName || markers.some((marker) => !old.includes(marker))) unresolved.push(file);
  }
  return unresolved;
}

/**
 * Copies the step's side of these files to its working folder, since a merge keeps only the
 * branch's side of a binary file.
 */
export async function keepOwnVersions(
  step: Step,
  files: string[],
  { checkpoints }: Pick<ProtectedFolder, 'checkpoints'>,
): Promise<void> {
  if (files.length > 0) removeTree(ownVersionsDir(step));
  for (const file of files.filter((it) => !it.startsWith('../'))) {
    const content = await checkpoints.read(checkpoints.latest, file);
    if (!content) continue;
    const path = join(ownVersionsDir(step), `${file}.orig`);
    makeFolder(dirname(path));
    writeFileSync(path, content);
  }
}
