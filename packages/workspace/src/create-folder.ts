import { existsSync, renameSync } from 'node:fs';
import { dirname } from 'node:path';
import { makeFolder, removeTree, scratchPathBeside, writeAtomic } from '@ci/files';
import { errorCode, type Metadata } from '@ci/schema';
import { writeWithConfig } from './config-secrets.js';
import { WorkspaceExistsError } from './errors.js';
import { workspaceFile } from './layout.js';

/**
 * Builds a workspace's folder under a temporary name and then renames it, so that it is never half
 * made.
 */
export function createFolder(path: string, metadata: Metadata, instructions?: string): void {
  if (existsSync(path)) throw new WorkspaceExistsError(metadata.name);
  makeFolder(dirname(path));
  const draft = scratchPathBeside(path);
  try {
    makeFolder(workspaceFile(draft, 'working'));
    writeWithConfig(workspaceFile(draft, 'metadata'), metadata, metadata.config);
    writeAtomic(workspaceFile(draft, 'todo'), `# TODO - ${metadata.name}\n\n*No notes yet.*\n`);
    if (instructions !== undefined) writeAtomic(workspaceFile(draft, 'instructions'), instructions);
    moveIntoPlace(draft, path, metadata.name);
  } finally {
    removeTree(draft);
  }
}

/** Renames a finished draft to `path`. It throws if another process has just taken that name. */
export function moveIntoPlace(draft: string, path: string, name: string): void {
  try {
    renameSync(draft, path);
  } catch (error) {
    const lostRace = errorCode(error) === 'ENOTEMPTY' || errorCode(error) === 'EEXIST';
    throw lostRace ? new WorkspaceExistsError(name) : error;
  }
}
