import { type Comparison, compareSpans, streamPatch } from '@ci/git/internal';
import { compareKept, listKept } from '@ci/sandbox/internal';
import { workspaceFile } from '@ci/workspace/internal';
import type { Diff, Entry, FileDiff } from '../model.js';
import type { ChangeLocation } from './change-location.js';
import { MAX_COMPARED_BYTES, NET_CHANGE_LIMITS, SINGLE_FILE_LIMITS } from './limits.js';
import { PatchReader } from './patch-reader.js';
import { type DiffSource, withholdSecrets } from './read-diffs.js';

/**
 * Reads a run's net change for the page. Returns undefined if git no longer has the checkpoints.
 */
export async function readNetChange(
  source: DiffSource,
  { changeLocation, entries }: { changeLocation: ChangeLocation; entries: Entry[] },
): Promise<Diff | undefined> {
  const { redact, only } = source;
  const diff = await withComparison(
    source,
    changeLocation,
    { files: [], moreFiles: 0 },
    async (comparison): Promise<Diff | undefined> => {
      const reader = new PatchReader({
        redact,
        limits: only === undefined ? NET_CHANGE_LIMITS : SINGLE_FILE_LIMITS,
        only,
        prefix: comparison.prefix,
      });
      reader.begin();
      const options = { largestBytes: MAX_COMPARED_BYTES };
      await streamPatch(comparison, options, (chunk) => reader.write(chunk));
      return reader.end()[0];
    },
  );
  withholdSecrets(
    diff,
    entries.filter((it) => it.kind === 'attempt'),
  );
  const withoutCopy = listFilesWithoutCopy(changeLocation).map(
    (path): FileDiff => ({
      path,
      status: 'modified',
      added: 0,
      removed: 0,
      patch: '',
      omitted: 'gone',
    }),
  );
  return diff && { ...diff, files: [...diff.files, ...withoutCopy] };
}

/**
 * Calls `body` with the two trees to compare. Returns `ifNothing` if nothing has changed, and
 * undefined if git no longer has the trees.
 */
export async function withComparison<Result>(
  { project, path, env }: Omit<DiffSource, 'redact'>,
  changeLocation: ChangeLocation,
  ifNothing: Result,
  body: (comparison: Comparison) => Promise<Result>,
): Promise<Result | undefined> {
  if (changeLocation.kind === 'nothing') return ifNothing;
  if (changeLocation.kind === 'delivered')
    return listKept(changeLocation.folder).size > 0
      ? compareKept(changeLocation.folder, env, body)
      : ifNothing;
  const store = { root: project.root, storeDir: workspaceFile(path, 'checkpoints'), env };
  const comparison = await compareSpans(store, changeLocation.spans);
  return comparison && body(comparison);
}

/** The files that a pipeline has written back without keeping a copy. */
export function listFilesWithoutCopy(changeLocation: ChangeLocation): string[] {
  if (changeLocation.kind !== 'delivered') return [];
  const kept = listKept(changeLocation.folder);
  return changeLocation.paths.filter((path) => !kept.get(path));
}
