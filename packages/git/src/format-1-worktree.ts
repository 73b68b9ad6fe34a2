import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { fromLatin1 } from './git.js';
import type { WorktreeFiles } from './worktree-files.js';

/**
 * Lists the byproducts in a worktree that was left by a release with format 1. That release kept no
 * list. It told who wrote a file by the titles of its checkpoints, which covered only the project's
 * own folder.
 */
export async function migrateWorktree(
  files: WorktreeFiles,
  { begunAt = '', stage }: { begunAt?: string; stage?: string },
): Promise<void> {
  const { checkpoints, worktree } = files;
  const { known, added } = await files.listUnstaged();
  const ofAgents = new Set(await checkpoints.changedIn('After attempt'));
  const ofSetup = new Set(await checkpoints.changedIn('After the setup'));
  const ofChecks = new Set(await checkpoints.changedIn('After the checks', { onlyAdded: true }));
  const recorded = new Set((await checkpoints.versionsAt(checkpoints.latest)).keys());

  const isOlderThanWork = (path: string): boolean =>
    lstatSync(join(worktree.root, fromLatin1(path))).mtimeMs < Date.parse(begunAt);
  const isFromKilledCheck = (path: string): boolean =>
    stage === 'checks' && !path.startsWith('../') && !recorded.has(fromLatin1(path));
  const byproducts = [
    ...known.filter((path) => ofSetup.has(path)),
    ...added.filter(
      (path) =>
        ofSetup.has(path) ||
        ofChecks.has(path) ||
        isFromKilledCheck(path) ||
        (path.startsWith('../') && isOlderThanWork(path)),
    ),
  ];
  files.markAsByproducts(byproducts.filter((path) => !ofAgents.has(path)));
}
