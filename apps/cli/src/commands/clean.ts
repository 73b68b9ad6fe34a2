import { existsSync } from 'node:fs';
import type { SavedArchive } from '@ci/archive';
import { oneLine } from '@ci/files';
import { deleteWorkspace } from '@ci/plan-runner';
import { formatTime } from '@ci/schema';
import { openWorkspace, WorkspaceNotFoundError } from '@ci/workspace';
import { lockWorkspace, readSnapshot, workspacePath } from '@ci/workspace/internal';
import { archiveWorkspace } from '../archive-workspace.js';
import { currentProject } from '../current-project.js';
import { lazyWorkers } from '../lazy-workers.js';
import { confirm } from '../output/confirm.js';
import { print, printDone, printError, printJson, printWarnings } from '../output/print.js';

interface CleanFlags {
  archive: boolean;
  force?: boolean;
  json?: boolean;
}

export async function clean(name: string, flags: CleanFlags): Promise<void> {
  const project = currentProject();
  const path = workspacePath(project, name);
  if (!existsSync(path)) throw new WorkspaceNotFoundError(name);
  // A workspace that cannot be read must still be deletable, so errors in reading it are ignored.
  const workspace = await openWorkspace(project, name).catch(() => undefined);
  const metadata = await workspace?.getMetadata();
  const run = await Promise.resolve(workspace)
    .then((it) => it && readSnapshot(it).run)
    .catch(() => undefined);
  // A workspace that is running is refused before the user is asked.
  lockWorkspace({ name, path }).release();
  const branch = run?.branch?.name;
  const worktrees = Object.values(run?.worktrees ?? {});

  if (!flags.json || !flags.force) {
    (flags.json ? printError : print)([
      `⚠️  About to ${flags.archive ? 'archive and delete' : 'delete, without archiving,'} workspace: ${name}`,
      `  Path: ${oneLine(path)}`,
      `  Status: ${metadata?.status ?? 'cannot be read, so only "tar" will unpack its archive'}`,
      metadata && `  Iterations: ${metadata.totalIterations}`,
      ...worktrees.map(
        (it) =>
          `  Work that has not landed, and is not archived: ${oneLine(it.path ?? 'a step that ran on workers')}`,
      ),
      '',
    ]);
  }
  await confirm('Go ahead?', flags);

  let archive: SavedArchive | null = null;
  async function before(): Promise<void> {
    if (flags.archive)
      archive = await archiveWorkspace(project, name, { ...flags, mustBeStill: true });
  }
  const { warnings } = await deleteWorkspace({
    project,
    name,
    env: process.env,
    before,
    workers: lazyWorkers,
  });
  printWarnings(warnings);
  if (flags.json) return printJson({ name, deleted: true, archive, branch: branch ?? null });
  if (flags.archive) print(['']);
  printDone(project, `Workspace deleted: ${name}`, [
    `  At: ${formatTime(Date.now())}`,
    branch && `  Its branch is kept: ${branch}`,
  ]);
}
