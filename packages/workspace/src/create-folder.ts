import { existsSync, renameSync } from 'node:fs';
import { dirname } from 'node:path';
import { makeFolder, removeTree, scratchPathBeside, writeAtomic, writeJson } from '@ci/files';
import { errorCode, type Metadata } from '@ci/schema';
import { WorkspaceExistsError } from './errors.js';
import { workspaceFile } from './layout.js';

/** Builds a workspace's folder aside and moves it into place, so that it is whole or absent. */
export function createFolder(path: string, metadata: Metadata, instructions?: string): void {
  if (existsSync(path)) throw new WorkspaceExistsError(metadata.name);
  makeFolder(dirname(path));
  const draft = scratchPathBeside(path);
  try {
    makeFolder(workspaceFile(draft, 'working'));
    writeJson(workspaceFile(draft, 'metadata'), metadata);
    writeAtomic(workspaceFile(draft, 'todo'), `# TODO - ${metadata.name}\n\n*No notes yet.*\n`);
    if (instructions !== undefined) writeAtomic(workspaceFile(draft, 'instructions'), instructions);
    moveIntoPlace(draft, path, metadata.name);
  } finally {
    removeTree(draft);
  }
}

/** Gives a finished draft its name, unless another process has just taken that. */
export function moveIntoPlace(draft: string, path: string, name: string): void {
  try {
    renameSync(draft, path);
  } catch (error) {
    const lostRace = errorCode(error) === 'ENOTEMPTY' || errorCode(error) === 'EEXIST';
    throw lostRace ? new WorkspaceExistsError(name) : error;
  }
}
