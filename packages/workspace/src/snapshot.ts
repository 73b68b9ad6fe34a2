import { listFolder, lockHolder, statIfPresent } from '@ci/files';
import { type IterateError, type Metadata, toIterateError } from '@ci/schema';
import { readStatusFile, type StatusReading } from '@ci/status';
import { type RunState, readRunState } from '@ci/status/internal';
import { workspaceFile } from './layout.js';
import { readMetadata } from './metadata-file.js';
import { isName } from './name.js';
import type { Project } from './project.js';

/** The contents of a workspace's files at one moment. */
export interface WorkspaceSnapshot extends StatusReading {
  name: string;
  path: string;
  metadata: Metadata;
  /** The run's state. It is absent until the workspace has a journal. */
  run?: RunState;
  /** The pid of the runner, while the workspace is running. */
  pid?: number;
}

/** A workspace that cannot be read, and why. */
export interface BrokenWorkspace {
  name: string;
  path: string;
  error: IterateError;
}

/** Reads a workspace's metadata, status file and journal. It takes no lock and writes nothing. */
export function readSnapshot({ name, path }: { name: string; path: string }): WorkspaceSnapshot {
  const metadata = readMetadata({ name, path });
  const run = readRunState(workspaceFile(path, 'journal'));
  // Other commands, such as `undo`, take the lock too. Only the process that began this start is
  // the runner.
  const runner = run?.begun && !run.end ? run.start?.pid : undefined;
  const pid = runner && lockHolder(workspaceFile(path, 'runLock')) === runner ? runner : undefined;
  return { name, path, metadata, run, pid, ...readStatusFile(workspaceFile(path, 'status')) };
}

/** Reads each workspace of the project, by name. One that cannot be read does not hide the rest. */
export function* readSnapshots(
  { workspacesDir }: Project,
  names = listFolder(workspacesDir),
): Generator<WorkspaceSnapshot | BrokenWorkspace> {
  for (const name of names.filter(isName)) {
    const path = `${workspacesDir}/${name}`;
    const workspace = tryToRead(name, path);
    if (!('error' in workspace) || statIfPresent(path)?.isDirectory()) yield workspace;
  }
}

function tryToRead(name: string, path: string): WorkspaceSnapshot | BrokenWorkspace {
  try {
    return readSnapshot({ name, path });
  } catch (error) {
    return { name, path, error: toIterateError(error) };
  }
}
