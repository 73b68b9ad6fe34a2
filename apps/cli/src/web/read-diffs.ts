import { join } from 'node:path';
import type { Attempt, Diff, Entry } from '@ci/dashboard';
import { readText } from '@ci/files';
import { streamPatches } from '@ci/sandbox/internal';
import { type Project, redactorFor, workspaceFile } from '@ci/workspace/internal';
import { PatchReader } from './patch-reader.js';

/** The diffs of these entries, by index. One whose checkpoints are gone is left out, and so is listed by its files alone. */
export async function readDiffs(
  project: Project,
  path: string,
  entries: [index: number, entry: Entry][],
): Promise<Record<number, Diff>> {
  // The latest come first, so that it is the earliest that are summarised once there is too much.
  const places = entries
    .flatMap(([index, it]) => (it.kind === 'attempt' && it.diffAt ? { index, ...it.diffAt } : []))
    .reverse();
  const reader = new PatchReader(redactorFor(project, process.env));
  const indexes: number[] = [];
  for (const place of places) {
    const patch =
      'file' in place && !place.file.includes('/../') && readText(join(path, place.file));
    if (!patch) continue;
    indexes.push(place.index);
    reader.begin();
    reader.write(Buffer.from(`${patch}\n`.replace(/\n+$/, '\n')));
  }
  const store = {
    root: project.root,
    storeDir: workspaceFile(path, 'checkpoints'),
    env: process.env,
  };
  await streamPatches(
    store,
    places.filter((it) => 'to' in it),
    (found) => {
      indexes.push(...found.map(({ index }) => index));
      return (chunk) => reader.write(chunk);
    },
  ).catch(() => undefined);
  const diffs = new Map(reader.end().map((diff, at) => [indexes[at] ?? -1, diff]));
  for (const [index, entry] of entries)
    if (entry.kind === 'attempt') withhold(diffs.get(index), entry);
  return Object.fromEntries(diffs);
}

function withhold(diff: Diff | undefined, { files, secretFiles = [] }: Attempt): void {
  if (!diff || secretFiles.length === 0) return;
  // A name that was cleaned for the page may no longer be the one in the journal.
  for (const file of diff.files.filter(
    ({ path }) => secretFiles.includes(path) || !files.includes(path),
  ))
    Object.assign(file, { patch: '', omitted: 'secret' });
}
