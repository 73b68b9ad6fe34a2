import { stopRun } from '@ci/plan-runner';
import { plural } from '@ci/schema';
import { openWorkspace, type Workspace } from '@ci/workspace';
import { readSnapshot } from '@ci/workspace/internal';
import { currentProject } from '../current-project.js';
import type { OutputFlags } from '../flags/define.js';
import { workspaceJson } from '../output/describe-workspace.js';
import { print, printDone, printJson } from '../output/print.js';

export async function stop(name: string, { json }: OutputFlags): Promise<void> {
  const project = currentProject();
  const workspace = await openWorkspace(project, name);
  const { wasRunning, leftovers } = await stopRun(workspace);
  const jobs = wasRunning ? 0 : await stopJobsOf(workspace);
  if (json) return printJson({ ...workspaceJson(readSnapshot(workspace)), wasRunning });

  const next = [`  Carry on with: claude-iterate resume ${name}`];
  if (wasRunning) printDone(project, `Stopped ${name}`, next);
  else if (jobs > 0)
    printDone(project, `Told the workers to stop ${plural(jobs, 'job')} of ${name}`, next);
  else if (leftovers > 0)
    printDone(project, `${name} had crashed. Ended ${plural(leftovers, 'leftover')} of it.`, next);
  else print([`${name} is not running.`]);
}

/**
 * Stops the jobs that a killed coordinator has left on workers, and returns how many there were.
 */
async function stopJobsOf(workspace: Workspace): Promise<number> {
  const { run } = readSnapshot(workspace);
  const ids = run?.steps.flatMap(({ job }) => job?.id ?? []) ?? [];
  const queue = run?.start?.options?.queue;
  if (!queue || ids.length === 0) return 0;
  await (await import('@ci/worker/internal')).stopJobs(ids, { queue, env: process.env });
  return ids.length;
}
