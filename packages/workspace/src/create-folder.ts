import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { scratchPathBeside, writeAtomic, writeJson } from '@ci/files';
import { errorCode, type Metadata } from '@ci/schema';
import { WorkspaceExistsError } from './errors.js';
import { workspaceFile } from './layout.js';

/** Builds a workspace's folder aside and moves it into place, so that it is whole or absent. */
export function createFolder(path: string, metadata: Metadata, instructions?: string): void {
  if (existsSync(path)) throw new WorkspaceExistsError(metadata.name);
  mkdirSync(dirname(path), { recursive: true });
  const draft = scratchPathBeside(path);
  try {
    mkdirSync(workspaceFile(draft, 'working'), { recursive: true });
    writeJson(workspaceFile(draft, 'metadata'), metadata);
    writeAtomic(workspaceFile(draft, 'todo'), `# TODO - ${metadata.name}\n\n*No notes yet.*\n`);
    if (instructions !== undefined) writeAtomic(workspaceFile(draft, 'instructions'), instructions);
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    const lostRace = errorCode(error) === 'ENOTEMPTY' || errorCode(error) === 'EEXIST';
    throw lostRace ? new WorkspaceExistsError(metadata.name) : error;
  }
}
