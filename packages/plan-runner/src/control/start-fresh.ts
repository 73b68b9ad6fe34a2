import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { removeTree } from '@ci/files';
import { deleteCheckpoints } from '@ci/git';
import {
  Branch,
  Checkpoints,
  deleteWorktreeFolder,
  findBranchTip,
  openRepository,
  type Repository,
  Worktree,
  WorktreeFiles,
} from '@ci/git/internal';
import { formatStamp, IterateError, listSome } from '@ci/schema';
import { Journal, type RunState } from '@ci/status/internal';
import { retireRun, workspaceFile } from '@ci/workspace/internal';
import { endOwnLeftovers } from '../integrate/leftovers.js';
import type { Host } from '../model/host.js';
import type { Job } from '../model/job.js';
import { storeOf } from '../places/step-tree.js';
import { checkpointsIdOf } from '../places/workspace-ids.js';
import { abandonJobs } from './reset-workspace.js';
import { findUnacceptedChanges } from './unaccepted-changes.js';

/**
 * Puts a workspace's last run away, and returns what the user should know of it. Hold the workspace's lock.
 * @throws IterateError if the new run would be refused for what the last one has left. Nothing has changed then.
 */
export async function putRunAway(job: Job, { env, workers }: Host): Promise<string[]> {
  const { project, workspace, settings } = job;
  const { name, path } = workspace;
  const { state: run } = new Journal(workspaceFile(path, 'journal'));
  await endOwnLeftovers(run);
  // What is in a worktree is not built on, so only the project's own files and the settings matter.
  const altered = settings.acceptChanges
    ? []
    : await findUnacceptedChanges({ project, name, env }, run, { withWorktrees: false });
  if (altered.length > 0)
    throw new IterateError(
      'CHANGES_NOT_ACCEPTED',
      `${listSome(altered, 5)} changed while an agent of the last run was working`,
      {
        hint: 'Put that back, or run again with --accept-changes to keep it.',
      },
    );

  const repository =
    settings.branch || run.start?.branch ? await openRepository(project.root, env) : undefined;
  const warnings =
    repository && settings.branch ? await clearBranch(repository, settings.branch, job, run) : [];
  if (!run.start) return warnings;
  const id = await checkpointsIdOf(workspace);
  warnings.push(...(await abandonJobs({ project, name, env, workers }, workspace, run)));
  await retireRun(workspace, run, async (folder) => {
    if (repository) warnings.push(...(await saveUnfinished(repository, run, { id, folder })));
  });
  await deleteWorktreeFolder(project, workspace, env);
  await deleteCheckpoints({ root: project.root, id, env });
  removeTree(workspaceFile(path, 'checkpoints'));
  return warnings;
}

/** Deletes the branch if the base has all of its work, and otherwise gives it a dated name. */
async function clearBranch(
  repository: Repository,
  name: string,
  { settings }: Job,
  run: RunState,
): Promise<string[]> {
  const branch = new Branch(repository, name);
  const tip = await branch.readTip();
  if (!tip) return [];
  const base =
    (settings.base && (await findBranchTip(repository, settings.base, settings.forgeRemote))) ||
    repository.head;
  const pushedBase =
    settings.pr &&
    settings.base &&
    (await new Branch(repository, settings.base).readPushed(settings.forgeRemote));
  for (const commit of pushedBase ? [pushedBase, base] : [base]) {
    // After a squash merge, or a night that changed nothing, only the commits are missing.
    const { tree, conflicts } = await branch.merge(commit, tip);
    const isKnown = tip === run.branch?.tip || (await branch.isBehind(tip, commit));
    if (!isKnown || conflicts.length > 0 || tree !== (await branch.treeOf(commit))) continue;
    await branch.remove(tip);
    return [];
  }
  const dated = await branch.rename(`${name}-${formatStamp(Date.now())}`);
  return [`The last run's branch is not merged, and is kept as ${dated}`];
}

/** Writes each step's work that has not landed as a patch. */
async function saveUnfinished(
  repository: Repository,
  { worktrees }: RunState,
  { id, folder }: { id: string; folder: string },
): Promise<string[]> {
  const saved: string[] = [];
  for (const [key, { path, base }] of Object.entries(worktrees)) {
    const worktree = path && (await Worktree.open(repository, path, base));
    const files =
      worktree && (await WorktreeFiles.open(worktree, { id: `${id}-${key}`, base, isNew: false }));
    // A step that runs on workers has only its checkpoints.
    const to = files
      ? await files.take('Before a fresh start')
      : (await Checkpoints.open(...storeOf({ key }, { repository, id }))).tree;
    if (!to) continue;
    const patch = await repository.git(['diff-tree', '-r', '--binary', '--no-relative', base, to]);
    const file = join(folder, `unfinished-${key}.diff`);
    if (patch.length === 0) continue;
    writeFileSync(file, patch, { mode: 0o600 });
    saved.push(file);
  }
  return saved.length > 0
    ? [
        `The last run's unfinished work is kept until the next fresh start, in ${listSome(saved, 3)}`,
      ]
    : [];
}
