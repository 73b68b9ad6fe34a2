import { relative } from 'node:path';
import {
  type Comparison,
  compareKept,
  compareSpans,
  listKept,
  streamPatch,
} from '@ci/sandbox/internal';
import { redactorFor, workspaceFile } from '@ci/workspace/internal';
import type { Diff, Entry, FileDiff } from '../model.js';
import { LARGEST_COMPARED_BYTES, OF_NET_CHANGE, ON_REQUEST } from './limits.js';
import { PatchReader } from './patch-reader.js';
import { type DiffSource, withholdSecrets } from './read-diffs.js';
import type { Subject } from './subject.js';

/** All that a run has changed on balance, as a page may show it. Gives undefined if git no longer has that. */
export async function readNetChange(
  source: DiffSource,
  { subject, entries }: { subject: Subject; entries: Entry[] },
): Promise<Diff | undefined> {
  const { project, env, only } = source;
  const diff = await compare(
    source,
    subject,
    { files: [], moreFiles: 0 },
    async (comparison): Promise<Diff | undefined> => {
      const reader = new PatchReader({
        redact: redactorFor(project, env),
        limits: only === undefined ? OF_NET_CHANGE : ON_REQUEST,
        only,
        inProject: inProjectOf(comparison),
      });
      reader.begin();
      const options = { largestBytes: LARGEST_COMPARED_BYTES };
      await streamPatch(comparison, options, (chunk) => reader.write(chunk));
      return reader.end()[0];
    },
  );
  withholdSecrets(
    diff,
    entries.filter((it) => it.kind === 'attempt'),
  );
  const unkept = listUnkept(subject).map(
    (path): FileDiff => ({
      path,
      status: 'modified',
      added: 0,
      removed: 0,
      patch: '',
      omitted: 'gone',
    }),
  );
  return diff && { ...diff, files: [...diff.files, ...unkept] };
}

/** Hands `body` the two trees. Gives `ifNothing` if nothing has changed, and undefined if git no longer has them. */
export async function compare<Result>(
  { project, path, env }: DiffSource,
  subject: Subject,
  ifNothing: Result,
  body: (comparison: Comparison) => Promise<Result>,
): Promise<Result | undefined> {
  if (subject.kind === 'nothing') return ifNothing;
  if (subject.kind === 'delivered')
    return listKept(subject.folder).size > 0 ? compareKept(subject.folder, env, body) : ifNothing;
  const store = { root: project.root, storeDir: workspaceFile(path, 'checkpoints'), env };
  const comparison = await compareSpans(store, subject.spans);
  return comparison && body(comparison);
}

/** The files that a pipeline has written back, and of which no copies were kept. */
export function listUnkept(subject: Subject): string[] {
  if (subject.kind !== 'delivered') return [];
  const kept = listKept(subject.folder);
  return subject.paths.filter((path) => !kept.get(path));
}

export function inProjectOf({ prefix }: Comparison): (path: string) => string {
  return (path) => (prefix ? relative(`/${prefix}`, `/${path}`) : path);
}
