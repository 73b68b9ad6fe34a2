import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { statIfPresent } from '@ci/files';
import type { PlacedStep } from '../engine/site.js';

const MARKER = /^(?:<{7,}|\|{7,}|>{7,})(?: .*)?$/gm;

/** Those of the files that have conflict markers which they do not have in `base`. */
export async function findUnresolved(
  { root, checkpoints }: PlacedStep,
  files: string[],
  base: string,
): Promise<string[]> {
  const markersIn = (content?: Buffer): string[] => content?.toString('latin1').match(MARKER) ?? [];
  const unresolved: string[] = [];
  for (const file of files) {
    const path = join(root, file);
    const markers = statIfPresent(path)?.isFile() ? markersIn(readFileSync(path)) : [];
    const old = markers.length > 0 ? markersIn(await checkpoints.read(base, file)) : [];
    if (markers.some((marker) => !old.includes(marker))) unresolved.push(file);
  }
  return unresolved;
}
