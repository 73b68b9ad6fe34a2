import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import { type SavedArchive, saveArchive } from '@ci/archive';
import { isWithin, oneLine, realPath } from '@ci/files';
import { IterateError, listSome, toIterateError } from '@ci/schema';
import { type Project, WorkspaceNotFoundError } from '@ci/workspace';
import { isTransient, workspacePath } from '@ci/workspace/internal';
import { interruptible } from './interruptible.js';
import { print, printDone, printWarnings } from './output/print.js';
import { withProgress } from './output/progress.js';

/** Archives a workspace and prints the result. `archive save` and `clean` both use it. */
export async function archiveWorkspace(
  project: Project,
  name: string,
  { json, mustBeStill }: { json?: boolean; mustBeStill?: boolean },
): Promise<SavedArchive> {
  const { root, archiveDir } = project;
  const folder = workspacePath(project, name);
  if (!existsSync(folder)) throw new WorkspaceNotFoundError(name);
  if (isWithin(realPath(archiveDir), realPath(folder))) {
    throw new IterateError('INVALID_CONFIG', `archiveDir is inside the workspace: ${archiveDir}`, {
      hint: 'Keep archives in a folder of their own.',
    });
  }
  if (!json) print([`ℹ️  Archiving workspace: ${name}`]);

  const options = {
    folder,
    name,
    archiveDir,
    archivedFrom: relative(root, folder),
    exclude: isTransient,
    mustBeStill,
  };
  const archive = await interruptible((signal) =>
    withProgress('Archiving', (onProgress) =>
      saveArchive({ ...options, signal, onProgress }),
    ).catch((cause: unknown) => {
      const { message, hint } = toIterateError(cause);
      throw new IterateError('ARCHIVE_FAILED', `Failed to archive workspace: ${message}`, {
        hint: `${hint} The workspace is untouched.`,
        cause,
      });
    }),
  );

  if (archive.skipped.length > 0)
    printWarnings([`Left out, as sockets or pipes: ${listSome(archive.skipped, 5)}`]);
  const location = relative(process.cwd(), archive.path);
  if (!json) {
    printDone(project, `Workspace archived: ${archive.archiveName}.tar.gz`, [
      `  Location: ${oneLine(location.startsWith('..') ? archive.path : `./${location}`)}`,
    ]);
  }
  return archive;
}
