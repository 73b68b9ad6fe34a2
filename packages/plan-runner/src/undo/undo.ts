import { dirname, join, relative } from 'node:path';
import { type Lock, statIfPresent } from '@ci/files';
import type { Checkpoints } from '@ci/sandbox';
import { IterateError, listSome } from '@ci/schema';
import { Journal, readEvents } from '@ci/status';
import {
  lockProjectFiles,
  lockWorkspace,
  openWorkspace,
  type Project,
  workspaceFile,
} from '@ci/workspace';
import { filesUnder } from '../engine/digest.js';
import { endLeftovers } from '../engine/leftovers.js';
import { openCheckpoints } from '../engine/with-run.js';
import { type Edit, type FileUndo, planUndo } from './plan-undo.js';
import { type AttemptSpan, readPast } from './spans.js';

export interface UndoRequest {
  project: Project;
  name: string;
  env: NodeJS.ProcessEnv;
  /** The attempt to stand after. By default 0, the start; from there, the last undo is undone. */
  to?: number;
  /** Leaves files that were edited since as they are, instead of refusing. */
  keepEdited?: boolean;
  /** Is shown what would change. If it throws, nothing does. */
  confirm?: (undo: Undo) => Promise<void>;
}

export interface Undo {
  /** The attempts that the files stood after, and stand after now. */
  from: number;
  to: number;
  files: Pick<FileUndo, 'path' | 'action'>[];
  /** Left as they are, having been edited since. */
  kept: string[];
}

/** File times come from a coarser clock than ours. */
const CLOCK_SLACK_MS = 20;

/** Returns the files that a run changed to how they were after an attempt. Other files are not touched. */
export async function undoRun(request: UndoRequest): Promise<Undo> {
  const { project, name, env } = request;
  const workspace = await openWorkspace(project, name);
  const locks: Lock[] = [];
  try {
    locks.push(lockWorkspace(workspace));
    const journalPath = workspaceFile(workspace.path, 'journal');
    const { spans, position: from, previous } = readPast(readEvents(journalPath));
    const to = request.to ?? (from === 0 ? (previous ?? 0) : 0);
    refuseUnknownAttempt(name, spans, to);
    locks.push(lockProjectFiles(project));
    await endLeftovers(project);

    const checkpoints = await openCheckpoints(project, workspace, env);
    const edits = await readEdits(spans, checkpoints, project.root);
    const { files, kept } = await plan(edits, checkpoints, project.root, to);
    if (kept.length > 0 && !request.keepEdited) throw editedSince(kept);
    const undo = { from, to, files: files.map(({ path, action }) => ({ path, action })), kept };
    if (files.length === 0) return undo;
    await request.confirm?.(undo);

    // The question may have stood for a while.
    const again = await plan(edits, checkpoints, project.root, to);
    const meanwhile = again.kept.filter((path) => !kept.includes(path));
    if (meanwhile.length > 0) throw editedSince(meanwhile);

    const journal = new Journal(journalPath);
    journal.append({
      type: 'run.undone',
      time: new Date().toISOString(),
      to,
      checkpoint: checkpoints.opening,
    });
    journal.close();
    await workspace.updateMetadata({ status: 'in_progress' });
    await checkpoints.putBack(
      files.map(({ path, action, source }) => ({
        path,
        source: action === 'delete' ? null : source,
      })),
    );
    return undo;
  } finally {
    for (const lock of locks) lock.release();
  }
}

function refuseUnknownAttempt(name: string, spans: AttemptSpan[], to: number): void {
  const [first, last] = [spans[0]?.attempt, spans.at(-1)?.attempt];
  if (first === undefined || last === undefined) {
    throw new IterateError(
      'NOTHING_TO_UNDO',
      `No iteration of '${name}' has run since it was created or reset`,
      { hint: 'There is nothing to undo.' },
    );
  }
  if (to === 0 || (to >= first - 1 && to <= last)) return;
  throw new IterateError('INVALID_OPTION', `There is no checkpoint of iteration ${to}`, {
    hint: `Give --to one from ${first} to ${last}, or 0 for the start.`,
  });
}

async function readEdits(
  spans: AttemptSpan[],
  checkpoints: Checkpoints,
  root: string,
): Promise<Map<string, Edit[]>> {
  const edits = new Map<string, Edit[]>();
  for (const { attempt, began, from, to = checkpoints.opening } of spans) {
    for (const { path, before, after } of await checkpoints.versionsBetween(from, to)) {
      // A file of the user's looks new to git once it is no longer ignored.
      const born = statIfPresent(join(root, path))?.birthtimeMs;
      if (
        before === undefined &&
        !edits.has(path) &&
        born &&
        born < Date.parse(began) - CLOCK_SLACK_MS
      )
        continue;
      edits.set(path, [...(edits.get(path) ?? []), { attempt, from, to, before, after }]);
    }
  }
  return edits;
}

async function plan(
  edits: Map<string, Edit[]>,
  checkpoints: Checkpoints,
  root: string,
  to: number,
): Promise<{ files: FileUndo[]; kept: string[] }> {
  const now = await checkpoints.versionsAt(await checkpoints.take('Before an undo'));
  const { files, edited } = planUndo(edits, now, to);
  const replaced = new Set(files.map(({ path }) => path).filter((path) => now.has(path)));
  // Restoring a file would wipe whatever else has come to stand in its place.
  const isBlocked = ({ path, action }: FileUndo): boolean =>
    action === 'restore' && inTheWay(root, path).some((it) => !replaced.has(it));
  return {
    files: files.filter((file) => !isBlocked(file)),
    kept: [...edited, ...files.filter(isBlocked).map(({ path }) => path)],
  };
}

/** The files at or under a path, or the one that stands where a folder above it should. */
function inTheWay(root: string, path: string): string[] {
  for (let above = dirname(path); above !== '.'; above = dirname(above)) {
    if (filesUnder(join(root, above), { depth: 0 }).length > 0) return [above];
  }
  return filesUnder(join(root, path)).map((file) => relative(root, file));
}

function editedSince(paths: string[]): IterateError {
  return new IterateError(
    'EDITED_SINCE',
    `Edited since the run changed them: ${listSome(paths, 20)}`,
    {
      hint: 'Nothing was changed. Add --keep-edited to leave those as they are, and undo the rest.',
    },
  );
}
