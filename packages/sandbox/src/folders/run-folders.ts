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
import { FORMAT_VERSION, IterateError, refuseIfNewer } from '@ci/schema';
import * as z from 'zod/mini';
import { readEntry } from './snapshot.js';
import { survey } from './survey.js';

const LABEL = '.run.json';
const LOCK = '.lock';

/** Says that we made a run's folder, and for what. */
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

/** The folder of one run of a pipeline, which holds those of its steps. */
export interface RunFolder extends Omit<Label, 'v'> {
  path: string;
  /** When a start last began or ended in it. */
  used: string;
  /** Of the process that is running it, if one is. */
  pid?: number;
}

/** Whether another user could put something else in the place of what this folder holds. */
export function isOthers(root: string): boolean {
  const stats = lstatSync(root, { throwIfNoEntry: false });
  if (!stats) return false;
  const isShared = (stats.mode & 0o1000) !== 0 && stats.uid === 0;
  return !isShared && stats.uid !== process.getuid?.();
}

/** Makes or reopens a run's folder, which only the user can enter, and holds it until the lock is released. */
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
  if ('heldBy' in lock) throw taken(path, `is in use by process ${lock.heldBy}`);
  return lock;
}

/** Throws if the run could not have that folder. It writes nothing. */
export function refuseRunFolder(path: string, workspace: string): void {
  const root = dirname(path);
  if (isOthers(root) || statIfPresent(root)?.isDirectory() === false) {
    throw new IterateError('NOT_PRIVATE', `${root} is not a folder of yours`, {
      hint: 'Name one that is with --workspace.',
    });
  }
  const label = readLabel(path);
  if (label && label.workspace !== workspace)
    throw taken(path, `belongs to the workspace ${label.workspace}`);
  if (label || !readEntry(path)) return;
  refuseIfNewer(readStoredLabel(path), join(path, LABEL));
  throw taken(path, "exists, and is not a run's");
}

/** The run folders that we made under a root. */
export function listRunFolders(root: string): RunFolder[] {
  const real = realPath(root);
  return (isOthers(real) ? [] : listFolder(real)).flatMap((name) => {
    const path = join(real, name);
    const label = readLabel(path);
    if (label?.pipelineId !== name) return [];
    const { v: _version, ...facts } = label;
    const used = lstatSync(path).mtime.toISOString();
    return { ...facts, path, used, pid: lockHolder(join(path, LOCK)) };
  });
}

/** Removes a run's folder, or says why not. */
export function removeRunFolder(path: string): string | undefined {
  const { mountPoint } = survey(path);
  if (mountPoint) return `something is mounted at ${mountPoint}`;
  const lock = tryLock(join(path, LOCK));
  if ('heldBy' in lock) return `it is running (pid ${lock.heldBy})`;
  try {
    // The label goes last, so that a removal that is cut short can be finished.
    for (const name of listFolder(path)) removeTree(join(path, name));
    removeTree(path);
  } finally {
    lock.release();
  }
  return undefined;
}

/** Whether a root is given over to run folders. */
export function holdsOnlyRuns(root: string): boolean {
  const names = statIfPresent(root) ? readdirSync(root) : [];
  return names.every((name) => name.startsWith('.tmp-') || readLabel(join(root, name)));
}

/** A folder that holds other things is the user's to share or not. Each run's own is private regardless. */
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

function taken(path: string, why: string): IterateError {
  return new IterateError('FOLDER_TAKEN', `${path} ${why}`, {
    hint: 'Give another --pipeline-id, or another --workspace.',
  });
}
