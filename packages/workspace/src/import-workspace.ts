import { existsSync, lstatSync, mkdirSync } from 'node:fs';
import { removeTree, scratchPathBeside, writeJson } from '@ci/files';
import { moveIntoPlace } from './create-folder.js';
import { InvalidMetadataError, WorkspaceExistsError } from './errors.js';
import { workspaceFile } from './layout.js';
import { readMetadata } from './metadata-file.js';
import { hideWorkspacesFromGit, type Project, workspacePath } from './project.js';
import { Workspace } from './workspace.js';

/** Makes a workspace of whatever `fill` puts into an empty folder, under this name. All or nothing. */
export async function importWorkspace(
  project: Project,
  name: string,
  fill: (folder: string) => Promise<void>,
): Promise<Workspace> {
  const path = workspacePath(project, name);
  if (existsSync(path)) throw new WorkspaceExistsError(name);
  hideWorkspacesFromGit(project);
  const draft = scratchPathBeside(path);
  try {
    mkdirSync(draft);
    await fill(draft);
    const file = workspaceFile(draft, 'metadata');
    // It is about to be rewritten, and a link would lead that write elsewhere.
    if (!lstatSync(file, { throwIfNoEntry: false })?.isFile()) {
      throw new InvalidMetadataError('.metadata.json is missing, or is not a plain file', {
        hint: 'This is not a workspace. Nothing was written.',
      });
    }
    const metadata = readMetadata(
      { name, path: draft },
      'Nothing was written. Unpack it by hand to correct the file.',
    );
    if (metadata.name !== name) writeJson(file, { ...metadata, name });
    moveIntoPlace(draft, path, name);
  } finally {
    removeTree(draft);
  }
  return Workspace.load(name, path);
}
