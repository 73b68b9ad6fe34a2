import { existsSync, renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import { listFolder, makeFolder, removeTree, writeAtomic } from '@ci/files';
import type { RunState } from '@ci/status/internal';
import { workspaceFile } from './layout.js';
import { NOT_YET_RUN } from './metadata-file.js';
import { removeNote } from './steering.js';
import type { Workspace } from './workspace.js';

const OF_ONE_RUN = ['status', 'todo', 'working', 'steps', 'progress', 'originals'] as const;

/**
 * Moves a run's record into `previous/`, in place of the run before it. The workspace is then as if it had never run.
 * `keep` may add files to that folder. Hold the workspace's lock.
 */
export async function retireRun(
  workspace: Workspace,
  { notes }: RunState,
  keep: (folder: string) => Promise<void>,
): Promise<void> {
  const { name, path } = workspace;
  const [previous, journal] = [workspaceFile(path, 'previous'), workspaceFile(path, 'journal')];
  // The journal moves last. If `previous/` lacks one, an earlier call was cut off, and this one finishes its work.
  if (existsSync(workspaceFile(previous, 'journal'))) removeTree(previous);
  makeFolder(previous);
  await keep(previous);
  await workspace.updateMetadata(NOT_YET_RUN);
  for (const { id } of notes) removeNote(workspace, id);
  const logs = listFolder(path).filter((it) => /^(iterate|verify)-.*\.log$/.test(it));
  const files = [
    ...OF_ONE_RUN.map((it) => workspaceFile(path, it)),
    ...logs.map((it) => join(path, it)),
    journal,
  ];
  for (const file of files.filter((it) => existsSync(it))) {
    removeTree(join(previous, basename(file)));
    renameSync(file, join(previous, basename(file)));
  }
  makeFolder(workspaceFile(path, 'working'));
  writeAtomic(workspaceFile(path, 'todo'), `# TODO - ${name}\n`);
}
