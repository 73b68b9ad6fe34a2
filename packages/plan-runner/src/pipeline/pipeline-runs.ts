import { dirname } from 'node:path';
import { lockHolder } from '@ci/files';
import {
  listRunFolders,
  measureFolder,
  type RunFolder,
  removeRunFolder,
} from '@ci/sandbox/internal';
import { IterateError, type Outcome, toIterateError } from '@ci/schema';
import { pipelineRuns, readRunState } from '@ci/status/internal';
import { readSnapshots, workspaceFile } from '@ci/workspace/internal';
import { endCrashedRun } from '../integrate/leftovers.js';
import { chooseRoot, type RootRequest } from './choose-root.js';
import { readWorkspaceRoot } from './read/read-pipeline.js';

/** A pipeline run that still has a folder. */
export interface PipelineRun extends Omit<RunFolder, 'pid'> {
  /** The status is `unknown` if the workspace's journal no longer has the run. */
  status: Outcome | 'running' | 'crashed' | 'unknown';
  /** Disk usage in bytes. */
  bytes: number;
  /** Why the folder cannot be removed now. Absent if it can be removed. */
  hindrance?: string;
}

/** Which runs' folders to remove. */
export interface CleanRequest extends RootRequest {
  /** Give exactly one of `pipelineId`, `olderThanMs` and `all`. */
  pipelineId?: string;
  olderThanMs?: number;
  all?: boolean;
  dryRun?: boolean;
  /** Called with the runs that would be removed. If it throws, nothing is removed. */
  confirm?: (runs: PipelineRun[]) => Promise<void>;
}

/** Which runs were removed, or would be. */
export interface Cleaning {
  removed: PipelineRun[];
  skipped: PipelineRun[];
  freedBytes: number;
}

/**
 * Lists the runs under the root, latest first. If no root is named, the project's runs in other
 * roots are listed too.
 */
export async function listPipelineRuns(request: RootRequest): Promise<PipelineRun[]> {
  return findFolders(request).map(describe);
}

/** Removes runs' folders. Their journals and stored artifacts stay, so an unfinished run can still be carried on. */
export async function cleanPipelineRuns(request: CleanRequest): Promise<Cleaning> {
  const { pipelineId, olderThanMs, all } = request;
  if ([pipelineId, olderThanMs, all || undefined].filter((it) => it !== undefined).length !== 1)
    throw new IterateError('USAGE', 'Say which runs to remove', {
      hint: 'Give one of --pipeline-id ID, --older-than 7d and --all.',
    });
  const isChosen = (it: RunFolder): boolean =>
    olderThanMs === undefined
      ? all || it.pipelineId === pipelineId
      : Date.now() - Date.parse(it.used) >= olderThanMs;
  const runs = findFolders(request).filter(isChosen).map(describe);
  if (pipelineId !== undefined && runs.length === 0)
    throw new IterateError('RUN_NOT_FOUND', `No run has the id '${pipelineId}' and a folder`, {
      hint: 'See those that do: claude-iterate pipeline list',
    });

  const removable = runs.filter(({ hindrance }) => !hindrance);
  if (removable.length > 0 && !request.dryRun) {
    await request.confirm?.(removable);
    for (const run of removable)
      run.hindrance = await remove(run).catch((error: unknown) => toIterateError(error).message);
  }
  const removed = runs.filter(({ hindrance }) => !hindrance);
  const freedBytes = removed.reduce((sum, { bytes }) => sum + bytes, 0);
  return { removed, skipped: runs.filter(({ hindrance }) => hindrance), freedBytes };
}

async function remove({ path, status, workspace }: PipelineRun): Promise<string | undefined> {
  const isIdle = lockHolder(workspaceFile(workspace, 'runLock')) === undefined;
  // An agent that outlived its runner would go on writing to the folder.
  if (status === 'crashed' && isIdle) await endCrashedRun(workspace);
  return removeRunFolder(path);
}

function findFolders(request: RootRequest): RunFolder[] {
  const { project } = request;
  const root = request.root || request.env.MUZZLE_WORKSPACE_ROOT;
  const elsewhere = new Set<string>();
  for (const it of root ? [] : readSnapshots(project))
    for (const { source } of pipelineRuns('run' in it ? it.run : undefined))
      elsewhere.add(dirname(source.folder));
  const usual = chooseRoot(request, root ? undefined : readWorkspaceRoot(project));
  elsewhere.delete(usual);
  const own = [...elsewhere]
    .flatMap(listRunFolders)
    .filter(({ workspace }) => dirname(workspace) === project.workspacesDir);
  return [...listRunFolders(usual), ...own].sort((a, b) => b.used.localeCompare(a.used));
}

function describe({ pid, ...folder }: RunFolder): PipelineRun {
  const { bytes, mountPoint } = measureFolder(folder.path);
  if (pid !== undefined)
    return { ...folder, bytes, status: 'running', hindrance: `it is running (pid ${pid})` };
  return {
    ...folder,
    bytes,
    status: statusOf(folder),
    hindrance: mountPoint && `something is mounted at ${mountPoint}`,
  };
}

function statusOf({ workspace, pipelineId }: RunFolder): PipelineRun['status'] {
  try {
    const runs = pipelineRuns(readRunState(workspaceFile(workspace, 'journal')));
    const run = runs.find(({ source }) => source.pipelineId === pipelineId);
    return run ? (run.end?.outcome ?? 'crashed') : 'unknown';
  } catch {
    // A damaged journal must not keep the user from freeing disk space.
    return 'unknown';
  }
}
