import { join } from 'node:path';
import { type Redact, readText } from '@ci/files';
import { streamPatches } from '@ci/git/internal';
import { type Project } from '@ci/workspace';
import { workspaceFile } from '@ci/workspace/internal';
import type { Attempt, Diff, Entry } from '../model.js';
import { ATTEMPT_LIMITS, MAX_COMPARED_BYTES, SINGLE_FILE_LIMITS } from './limits.js';
import { PatchReader } from './patch-reader.js';

/**
 * The workspace whose changes are read. `only` names one file, which is then read under the much
 * larger limits of a single file.
 */
export interface DiffSource {
  project: Project;
  /** The workspace's folder. */
  path: string;
  env: NodeJS.ProcessEnv;
  redact: Redact;
  only?: string;
}

/**
 * Reads the diffs of these entries, by index. An entry whose checkpoints are gone is left out, and
 * the page then lists only the names of its files.
 */
export async function readDiffs(
  { project, path, env, redact, only }: DiffSource,
  entries: [index: number, entry: Entry][],
): Promise<Record<number, Diff>> {
  // The latest attempts are read first, so that the earliest lose their patches if the size limit
  // is reached.
  const places = entries
    .flatMap(([index, it]) => (it.kind === 'attempt' && it.diffAt ? { index, ...it.diffAt } : []))
    .reverse();
  const limits = only === undefined ? ATTEMPT_LIMITS : SINGLE_FILE_LIMITS;
  const reader = new PatchReader({ redact, limits, only });
  const indexes: number[] = [];
  for (const place of places) {
    const patch =
      'file' in place && !place.file.includes('/../') && readText(join(path, place.file));
    if (!patch) continue;
    indexes.push(place.index);
    reader.begin();
    reader.write(Buffer.from(`${patch}\n`.replace(/\n+$/, '\n')));
  }
  const storeDir = workspaceFile(path, 'checkpoints');
  await streamPatches(
    { root: project.root, storeDir, env, largestBytes: MAX_COMPARED_BYTES },
    places.filter((it) => 'to' in it),
    (found) => {
      indexes.push(...found.map(({ index }) => index));
      return (chunk) => reader.write(chunk);
    },
  ).catch(() => undefined);
  const diffs = new Map(reader.end().map((diff, at) => [indexes[at] ?? -1, diff]));
  for (const [index, entry] of entries)
    if (entry.kind === 'attempt') withholdSecrets(diffs.get(index), [entry]);
  return Object.fromEntries(diffs);
}

/** Leaves out the files that a journal of format 1 or 2 names as holding a secret. */
export function withholdSecrets(diff: Diff | undefined, attempts: Attempt[]): void {
  const secret = new Set(attempts.flatMap(({ secretFiles = [] }) => secretFiles));
  if (!diff || secret.size === 0) return;
  // A path that was redacted for the page may no longer match the journal's, so a file that the
  // journal does not list is left out too.
  const listed = new Set(attempts.flatMap(({ files }) => files));
  for (const file of diff.files)
    if (secret.has(file.path) || secret.has(file.from ?? '') || !listed.has(file.path))
      Object.assign(file, { patch: '', omitted: 'secret' });
}
