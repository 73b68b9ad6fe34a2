import { resolve } from 'node:path';
import {
  type Archive,
  deleteArchive,
  findArchive,
  listArchives,
  listContents,
  readArchive,
  unpackArchive,
} from '@ci/archive';
import { oneLine } from '@ci/files';
import { formatBytes, formatTime, IterateError, listSome, plural, shellJoin } from '@ci/schema';
import { importWorkspace, type Project, WorkspaceExistsError } from '@ci/workspace';
import { readSnapshot } from '@ci/workspace/internal';
import { archiveWorkspace } from '../archive-workspace.js';
import { currentProject } from '../current-project.js';
import { interruptible } from '../interruptible.js';
import { confirm } from '../output/confirm.js';
import { workspaceJson } from '../output/describe-workspace.js';
import { type Lines, print, printDone, printJson, printWarnings } from '../output/print.js';
import { withProgress } from '../output/progress.js';

interface ArchiveFlags {
  maxSize?: number;
  allowLinks?: boolean;
  force?: boolean;
  json?: boolean;
}

const MAX_FILES = 30;

export async function save(name: string, flags: ArchiveFlags): Promise<void> {
  const project = currentProject();
  const archive = await archiveWorkspace(project, name, flags);
  if (flags.json) printJson(archive);
}

export async function list({ json }: ArchiveFlags): Promise<void> {
  const archives = await listArchives(currentProject().archiveDir);
  if (json) return printJson(archives);
  if (archives.length === 0)
    return print(['No archives found. Make one: claude-iterate archive save <workspace>']);
  print([
    '=== Archives ===',
    '',
    ...archives.flatMap((it) => [
      ...('error' in it
        ? [`⚠️  ${oneLine(it.archiveName)}`, `   Cannot be read: ${oneLine(it.error.message)}`]
        : describe(it)),
      '',
    ]),
    `Total: ${archives.length} archive(s)`,
  ]);
}

export async function show(name: string, { json }: ArchiveFlags): Promise<void> {
  const archive = await readArchive(locate(currentProject(), name));
  const contents = await listContents(archive.path);
  if (json) return printJson({ ...archive, contents });

  const files = contents.filter(({ type }) => type !== 'directory');
  print([
    ...describe(archive),
    `   Path: ${oneLine(archive.path)}`,
    '',
    `${plural(files.length, 'file')}, ${formatBytes(files.reduce((sum, { size }) => sum + size, 0))} unpacked:`,
    ...files
      .slice(0, MAX_FILES)
      .map(({ path, size }) => `${formatBytes(size).padStart(12)}  ${oneLine(path)}`),
    files.length > MAX_FILES && `   and ${files.length - MAX_FILES} more`,
    '',
    `Restore it: ${restoreCommand(archive)}`,
  ]);
}

export async function restore(
  archiveName: string,
  newName: string | undefined,
  flags: ArchiveFlags,
): Promise<void> {
  const project = currentProject();
  const archive = await readArchive(locate(project, archiveName));
  const name = newName ?? archive.originalName;

  let outwardLinks: string[] = [];
  const workspace = await interruptible((signal) =>
    withProgress('Restoring', (onProgress) =>
      importWorkspace(project, name, flags, async (folder) => {
        ({ outwardLinks } = await unpackArchive(archive.path, folder, {
          maxBytes: flags.maxSize,
          signal,
          onProgress,
        }));
      }),
    ),
  ).catch((error: unknown) => {
    if (!(error instanceof WorkspaceExistsError)) throw error;
    throw new IterateError(error.code, error.message, {
      hint: `Restore it under another name: ${restoreCommand(archive)} ${name}-restored`,
    });
  });

  if (outwardLinks.length > 0)
    printWarnings([`These links lead outside the workspace: ${listSome(outwardLinks, 5)}`]);
  if (flags.json) return printJson(workspaceJson(readSnapshot(workspace)));
  printDone(project, `Workspace restored: ${name}`, [
    `  Path: ${oneLine(workspace.path)}`,
    `  Next: claude-iterate show ${name}`,
  ]);
}

export async function remove(name: string, flags: ArchiveFlags): Promise<void> {
  const project = currentProject();
  const path = locate(project, name);
  await confirm(`Delete ${oneLine(path)} for good?`, flags);
  deleteArchive(path);
  if (flags.json) printJson({ path, deleted: true });
  else printDone(project, `Archive deleted: ${oneLine(name)}`);
}

function describe({ archiveName, originalName, archivedAt, bytes }: Archive): Lines {
  return [
    `📦 ${oneLine(archiveName)}`,
    `   Workspace: ${oneLine(originalName)}`,
    `   Archived: ${formatTime(archivedAt)}`,
    `   Size: ${bytes === null ? 'a plain folder' : formatBytes(bytes)}`,
  ];
}

function restoreCommand({ archiveName }: Archive): string {
  return oneLine(shellJoin(['claude-iterate', 'archive', 'restore', archiveName]));
}

/** A name that has a slash is a path, relative to the current folder. */
function locate({ archiveDir }: Project, name: string): string {
  return findArchive(archiveDir, name.includes('/') ? resolve(name) : name);
}
