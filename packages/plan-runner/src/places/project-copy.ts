import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { statIfPresent } from '@ci/files';
import { removeLargeTree } from '@ci/files/internal';
import { copyTree } from '@ci/sandbox/internal';
import type { Project } from '@ci/workspace';

/**
 * Runs `body` in a temporary copy of the project, which has its ignored files but not its workspaces.
 * The copy's parent folder is deleted with it.
 * @throws IterateError with the code `NOT_COPIED` if the project cannot be copied.
 */
export async function inProjectCopy<Result>(
  { root, workspacesDir, archiveDir }: Project,
  { env, signal }: { env: NodeJS.ProcessEnv; signal?: AbortSignal },
  body: (copy: string) => Promise<Result>,
): Promise<Result> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'claude-iterate-copy-')));
  const copy = join(folder, basename(root));
  const dotGit = join(root, '.git');
  // In a linked worktree this file would lead git from the copy to the user's own index.
  const gitLink = statIfPresent(dotGit)?.isFile() ? [dotGit] : [];
  try {
    const leaveOut = [workspacesDir, archiveDir, ...gitLink, folder];
    await copyTree(root, copy, { leaveOut, env, signal });
    return await body(copy);
  } finally {
    await removeLargeTree(folder);
  }
}
