import { join } from 'node:path';
import { readText } from '@ci/files';
import { streamPatches } from '@ci/sandbox/internal';
import { type Project } from '@ci/workspace';
import { redactorFor, workspaceFile } from '@ci/workspace/internal';
import type { Attempt, Diff, Entry } from '../model.js';
import { LARGEST_COMPARED_BYTES, OF_ATTEMPTS, ON_REQUEST } from './limits.js';
import { PatchReader } from './patch-reader.js';

/** Whose changes to read. `only` is the path of one file, which is then read whatever its size. */
export interface DiffSource {
  project: Project;
  /** Of the workspace. */
  path: string;
  env: NodeJS.ProcessEnv;
  only?: string;
}

/** The diffs of these entries, by index. One whose checkpoints are gone is left out, and so is listed by its files alone. */
export async function readDiffs(
  { project, path, env, only }: DiffSource,
  entries: [index: number, entry: Entry][],
): Promise<Record<number, Diff>> {
  // The latest come first, so that it is the earliest that are summarised once there is too much.
  const places = entries
    .flatMap(([index, it]) => (it.kind === 'attempt' && it.diffAt ? { index, ...it.diffAt } : []))
    .reverse();
  const limits = only === undefined ? OF_ATTEMPTS : ON_REQUEST;
  const reader = new PatchReader({ redact: redactorFor(project, env), limits, only });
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
    { root: project.root, storeDir, env, largestBytes: LARGEST_COMPARED_BYTES },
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

/** Leaves out the files in which the runner saw a secret of its environment during one of these attempts. */
export function withholdSecrets(diff: Diff | undefined, attempts: Attempt[]): void {
  const secret = new Set(attempts.flatMap(({ secretFiles = [] }) => secretFiles));
  if (!diff || secret.size === 0) return;
  // A name that was cleaned for the page may no longer be the one in the journal.
  const listed = new Set(attempts.flatMap(({ files }) => files));
  for (const file of diff.files)
    if (secret.has(file.path) || secret.has(file.from ?? '') || !listed.has(file.path))
      Object.assign(file, { patch: '', omitted: 'secret' });
}
