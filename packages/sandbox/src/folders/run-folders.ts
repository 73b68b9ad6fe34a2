import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import {
  type Lock,
  listFolder,
  lockHolder,
  makeFolder,
  realPath,
  removeTree,
  scratchPathBeside,
  statIfPresent,
  tryLock,
  writeJson,
} from '@ci/files';
import { readEntry } from '@ci/files/internal';
import { FORMAT_VERSION, IterateError, refuseIfNewer } from '@ci/schema';
import * as z from 'zod/mini';
import { measureFolder } from './measure-folder.js';

const LABEL = '.run.json';
const LOCK = '.lock';

/** The label file marks a run's folder as ours, and records which run it is for. */
const labelSchema = z.lazy(() =>
  z.object({
    v: z.literal(FORMAT_VERSION),
    pipelineId: z.string(),
    /** The workspace's name and path. */
    name: z.string(),
    workspace: z.string(),
    created: z.string(),
  }),
);

type Label = z.infer<typeof labelSchema>;

/** The folder of one run of a pipeline. It is the parent of the step folders. */
export interface RunFolder extends Omit<Label, 'v'> {
  path: string;
  /** When the run was last started or stopped. */
  used: string;
  /** The pid of the process that is running the run, if there is one. */
  pid?: number;
}

/** Whether this folder belongs to another user, who could then replace what it holds. */
export function belongsToOtherUser(root: string): boolean {
  const stats = lstatSync(root, { throwIfNoEntry: false });
  if (!stats) return false;
  const isShared = (stats.mode & 0o1000) !== 0 && stats.uid === 0;
  return !isShared && stats.uid !== process.getuid?.();
}

/** Creates or reopens a run's folder, which only the user can enter, and locks it. */
export function claimRunFolder(
  path: string,
  owner: Pick<Label, 'pipelineId' | 'name' | 'workspace'>,
): Lock {
  refuseRunFolder(path, owner.workspace);
  prepareRoot(dirname(path));
  if (!readEntry(path)) {
    const draft = scratchPathBeside(path);
    mkdirSync(draft, { mode: 0o700 });
    writeJson(join(draft, LABEL), {
      v: FORMAT_VERSION,
      ...owner,
      created: new Date().toISOString(),
    });
    writeFileSync(join(draft, '.gitignore'), '*\n');
    renameSync(draft, path);
  }

  const lock = tryLock(join(path, LOCK));
  if ('heldBy' in lock) throw folderTakenError(path, `is in use by process ${lock.heldBy}`);
  return lock;
}

/** Throws if the run cannot use that folder. It writes nothing. */
export function refuseRunFolder(path: string, workspace: string): void {
  const root = dirname(path);
  if (belongsToOtherUser(root) || statIfPresent(root)?.isDirectory() === false) {
    throw new IterateError('NOT_PRIVATE', `${root} is not a folder of yours`, {
      hint: 'Name one that is with --workspace.',
    });
  }
  const label = readLabel(path);
  if (label && label.workspace !== workspace)
    throw folderTakenError(path, `belongs to the workspace ${label.workspace}`);
  if (label || !readEntry(path)) return;
  refuseIfNewer(readStoredLabel(path), join(path, LABEL));
  throw folderTakenError(path, "exists, and is not a run's");
}

/** The run folders that we made under a root. */
export function listRunFolders(root: string): RunFolder[] {
  const real = realPath(root);
  return (belongsToOtherUser(real) ? [] : listFolder(real)).flatMap((name) => {
    const path = join(real, name);
    const label = readLabel(path);
    if (label?.pipelineId !== name) return [];
    const { v: _version, ...facts } = label;
    const used = lstatSync(path).mtime.toISOString();
    return { ...facts, path, used, pid: lockHolder(join(path, LOCK)) };
  });
}

/** Removes a run's folder, or returns the reason why it cannot be removed. */
export function removeRunFolder(path: string): string | undefined {
  const { mountPoint } = measureFolder(path);
  if (mountPoint) return `something is mounted at ${mountPoint}`;
  const lock = tryLock(join(path, LOCK));
  if ('heldBy' in lock) return `it is running (pid ${lock.heldBy})`;
  try {
    // The label is removed last, so that an interrupted removal can be finished later.
    for (const name of listFolder(path)) removeTree(join(path, name));
    removeTree(path);
  } finally {
    lock.release();
  }
  return undefined;
}

/** Whether a root contains nothing but run folders. */
export function holdsOnlyRuns(root: string): boolean {
  const names = statIfPresent(root) ? readdirSync(root) : [];
  return names.every((name) => name.startsWith('.tmp-') || readLabel(join(root, name)));
}

/**
 * Creates the root, and makes it private unless it also holds other things. Each run's own folder
 * is private either way.
 */
function prepareRoot(root: string): void {
  makeFolder(root, 0o700);
  const { uid, mode } = lstatSync(root);
  if (holdsOnlyRuns(root) && uid === process.getuid?.() && (mode & 0o1000) === 0)
    chmodSync(root, 0o700);
}

function readLabel(path: string): Label | undefined {
  return labelSchema.safeParse(readStoredLabel(path)).data;
}

function readStoredLabel(path: string): unknown {
  try {
    const stats = lstatSync(path);
    if (!stats.isDirectory() || stats.uid !== process.getuid?.()) return undefined;
    return JSON.parse(readFileSync(join(path, LABEL), 'utf8'));
  } catch {
    return undefined;
  }
}

function folderTakenError(path: string, why: string): IterateError {
  return new IterateError('FOLDER_TAKEN', `${path} ${why}`, {
    hint: 'Give another --pipeline-id, or another --workspace.',
  });
}
