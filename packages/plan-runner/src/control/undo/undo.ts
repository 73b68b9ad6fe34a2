import { dirname, join, relative } from 'node:path';
import { filesUnder, type Lock } from '@ci/files';
import { IterateError, listSome } from '@ci/schema';
import { readEvents } from '@ci/status';
import {
  hasManySteps,
  Journal,
  newRunState,
  type RunState,
  readRunState,
  sourceOfRun,
} from '@ci/status/internal';
import { openWorkspace, type Project } from '@ci/workspace';
import { lockProjectFiles, lockWorkspace, workspaceFile } from '@ci/workspace/internal';
import { endLeftovers } from '../../integrate/leftovers.js';
import { openProjectFiles } from '../../places/project-place.js';
import { progressPath, writeProgress } from '../../sources/plan/progress-file.js';
import { type FileUndo, planUndo } from './plan-undo.js';
import { findAttempt, type Point, pointAfter } from './points.js';
import { readEdits } from './read-edits.js';
import { readSpans, type Span } from './spans.js';

/** Which run to undo, and how far. */
export interface UndoRequest {
  project: Project;
  name: string;
  env: NodeJS.ProcessEnv;
  /**
   * The iteration or phase id to go back to. The default is `start`. After a full undo, the default
   * redoes the work.
   */
  to?: number | string;
  /**
   * What to do with files that were edited after the run changed them. Without this, the undo is
   * refused. `keep` also keeps the files that changed only while the checks ran.
   */
  edited?: 'keep' | 'overwrite';
  /** Called with what would change. If it throws, nothing changes. */
  confirm?: (undo: Undo) => Promise<void>;
}

/** What an undo changes. */
export interface Undo {
  /** The points in the run before and after the undo. */
  from: Point;
  to: Point;
  files: { path: string; action: 'restore' | 'delete' }[];
  /** The files that the undo leaves as they are, such as those edited since. */
  kept: string[];
  /** The paths among `files` that changed only while the checks ran, perhaps by the user's hand. */
  duringChecks?: string[];
}

/** Returns the files that a run changed to how they were after an attempt. Other files are not touched. */
export async function undoRun(request: UndoRequest): Promise<Undo> {
  const { project, name, env, edited } = request;
  const workspace = await openWorkspace(project, name);
  const locks: Lock[] = [];
  try {
    locks.push(lockWorkspace(workspace));
    const journalPath = workspaceFile(workspace.path, 'journal');
    const { spans, position: from, previous } = readSpans(readEvents(journalPath));
    const run = readRunState(journalPath) ?? newRunState();
    refuseIfNothingToUndo(name, spans, run);
    const usual = from === 0 ? (previous ?? 0) : 0;
    const to = request.to === undefined ? usual : findAttempt(String(request.to), spans, run);
    locks.push(lockProjectFiles(project));
    await endLeftovers(project);

    const ownFiles = [progressPath(project.root, workspace.path, sourceOfRun(run).progress)];
    const projectFiles = await openProjectFiles({ project, workspace, ownFiles }, env);
    const { checkpoints } = projectFiles;
    const now = await checkpoints.versionsAt(checkpoints.opening);
    const planned = planUndo(spans, await readEdits(spans, checkpoints), now, to);
    const chosen = planned.filter(({ isEdited, isDuringChecks }) =>
      edited === 'keep' ? !isEdited && !isDuringChecks : !isEdited || edited === 'overwrite',
    );
    const files = withoutObstacles(chosen, now, project.root);
    const undone = new Set(files);
    const kept = planned.filter((file) => !undone.has(file)).map(({ path }) => path);
    if (kept.length > 0 && !edited) throw editedSince(kept, spans);

    const duringChecks = files.filter((it) => it.isDuringChecks).map(({ path }) => path);
    const undo = {
      from: pointAfter(from, spans, run),
      to: pointAfter(to, spans, run),
      files: files.map(({ path, action }) => ({ path, action })),
      kept,
      ...(duringChecks.length > 0 && { duringChecks }),
    };
    if (files.length === 0) return undo;
    await request.confirm?.(undo);

    // The user may have taken a while to confirm, and may have changed files meanwhile.
    const before = await projectFiles.take('Before an undo');
    const later = await checkpoints.versionsAt(before);
    const stillFree = new Set(withoutObstacles(files, later, project.root));
    const meanwhile = files.filter(
      (file) => later.get(file.path) !== now.get(file.path) || !stillFree.has(file),
    );
    if (meanwhile.length > 0)
      throw editedSince(
        meanwhile.map(({ path }) => path),
        [],
      );

    await projectFiles.putBack(
      files.map(({ path, action, source }) => ({
        path,
        source: action === 'delete' ? null : source,
      })),
    );
    const journal = new Journal(journalPath);
    journal.append({
      type: 'run.undone',
      time: new Date().toISOString(),
      to,
      label: undo.to.label,
      keys: hasManySteps(run) ? phasesAfter(to, spans) : undefined,
      before,
      checkpoint: await projectFiles.take('After an undo'),
    });
    journal.close();
    for (const path of ownFiles) writeProgress(path, journal.state);
    await workspace.updateMetadata({ status: 'in_progress' });
    return undo;
  } finally {
    for (const lock of locks) lock.release();
  }
}

function refuseIfNothingToUndo(name: string, spans: Span[], { begun, start }: RunState): void {
  if (begun && start?.branch) {
    throw new IterateError(
      'NOTHING_TO_UNDO',
      `'${name}' works on a branch, and has changed none of your files`,
      {
        hint: `To be rid of its work: claude-iterate clean ${name}, and then git branch -D ${start.branch}. What you have merged needs git revert.`,
      },
    );
  }
  if (start?.source.kind === 'pipeline') {
    throw new IterateError(
      'NOTHING_TO_UNDO',
      `'${name}' runs a pipeline, which takes no checkpoints`,
      {
        hint: `"claude-iterate show ${name}" lists the files that its steps wrote back. Restore them with git.`,
      },
    );
  }
  if (spans.length > 0) return;
  throw new IterateError(
    'NOTHING_TO_UNDO',
    `No iteration of '${name}' has run since it was created or reset`,
    { hint: 'There is nothing to undo.' },
  );
}

function phasesAfter(to: number, spans: Span[]): string[] {
  return [...new Set(spans.flatMap(({ attempt = 0, key }) => (key && attempt > to ? key : [])))];
}

/**
 * Leaves out each file whose name is not UTF-8, or whose restoring would destroy something that no
 * checkpoint holds.
 */
function withoutObstacles(files: FileUndo[], now: Map<string, string>, root: string): FileUndo[] {
  const replaced = new Set(files.map(({ path }) => path).filter((path) => now.has(path)));
  return files.filter(
    ({ path, action }) =>
      !path.includes('\ufffd') &&
      (action === 'delete' || inTheWay(root, path).every((it) => replaced.has(it))),
  );
}

/** The files at or under a path, or else the file that stands where one of its parent folders should be. */
function inTheWay(root: string, path: string): string[] {
  for (let above = dirname(path); above !== '.'; above = dirname(above)) {
    if (filesUnder(join(root, above), { depth: 0 }).length > 0) return [above];
  }
  return filesUnder(join(root, path)).map((file) => relative(root, file));
}

function editedSince(paths: string[], spans: Span[]): IterateError {
  const orCrashed = spans.some(({ isOpenEnded }) => isOpenEnded)
    ? ', or changed around a crash'
    : '';
  return new IterateError(
    'EDITED_SINCE',
    `Edited since the run changed them${orCrashed}: ${listSome(paths, 20)}`,
    {
      hint: 'Nothing was changed. Add --keep-edited to leave those as they are, or --overwrite-edited to undo them too.',
    },
  );
}
