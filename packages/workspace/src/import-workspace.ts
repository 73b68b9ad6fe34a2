import { existsSync, lstatSync, mkdirSync, readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { removeTree, scratchPathBeside, writeJson } from '@ci/files';
import { IterateError, type Metadata, toIterateError } from '@ci/schema';
import { moveIntoPlace } from './create-folder.js';
import { InvalidMetadataError, WorkspaceExistsError } from './errors.js';
import { workspaceFile } from './layout.js';
import { readMetadata } from './metadata-file.js';
import { hideWorkspaces, type Project, workspacePath } from './project.js';
import { Workspace } from './workspace.js';

/**
 * Matches the files that claude-iterate itself writes in a workspace. A link there would redirect
 * those writes.
 */
const WRITTEN_BY_RUNNER = /^\.|\.(md|log|jsonl)$|^(working|originals)$/;

/**
 * Creates a workspace from whatever `fill` puts into an empty folder. If anything fails, no
 * workspace is left.
 */
export async function importWorkspace(
  project: Project,
  name: string,
  { allowLinks = false }: { allowLinks?: boolean },
  fill: (folder: string) => Promise<void>,
): Promise<Workspace> {
  const path = workspacePath(project, name);
  if (existsSync(path)) throw new WorkspaceExistsError(name);
  hideWorkspaces(project);
  const draft = scratchPathBeside(path);
  try {
    mkdirSync(draft);
    await fill(draft);
    const file = workspaceFile(draft, 'metadata');
    // The metadata is about to be rewritten, and a link would redirect that write.
    if (!lstatSync(file, { throwIfNoEntry: false })?.isFile()) {
      throw new InvalidMetadataError('.metadata.json is missing, or is not a plain file', {
        hint: 'This is not a workspace. Nothing was written.',
      });
    }
    if (!allowLinks) refuseOutwardLinks(draft);
    const metadata = readDraft(name, draft);
    if (metadata.name !== name) writeJson(file, { ...metadata, name });
    moveIntoPlace(draft, path, name);
  } finally {
    removeTree(draft);
  }
  return Workspace.load(name, path);
}

function readDraft(name: string, draft: string): Metadata {
  try {
    return readMetadata({ name, path: draft });
  } catch (cause) {
    const { code, message } = toIterateError(cause);
    const hint =
      'Nothing was written. Unpack it into the workspaces folder with "tar xzf", and correct the file there.';
    throw new IterateError(code, message.replace(`${draft}/`, ''), { hint, cause });
  }
}

function refuseOutwardLinks(draft: string): void {
  const inside = `${realpathSync(draft)}/`;
  const inspect = (path: string): void => {
    const stats = lstatSync(join(draft, path));
    if (stats.isDirectory() && path !== 'working') {
      for (const name of readdirSync(join(draft, path))) inspect(join(path, name));
    }
    if (!stats.isSymbolicLink()) return;
    if (existsSync(join(draft, path)) && realpathSync(join(draft, path)).startsWith(inside)) return;
    throw new IterateError(
      'UNSAFE_LINK',
      `${path} is a link that would lead writes outside the workspace`,
      {
        hint: 'Nothing was written. If you made that link yourself, add --allow-links.',
      },
    );
  };
  for (const name of readdirSync(draft).filter((it) => WRITTEN_BY_RUNNER.test(it))) inspect(name);
}
