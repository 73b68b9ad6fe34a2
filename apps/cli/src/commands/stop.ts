import { plural } from '@ci/schema';
import { openWorkspace } from '@ci/workspace';
import { readSnapshot } from '@ci/workspace/internal';
import { currentProject } from '../current-project.js';
import type { OutputFlags } from '../flags/define.js';
import { workspaceJson } from '../output/describe-workspace.js';
import { print, printDone, printJson } from '../output/print.js';
import { stopWithJobs } from '../watch/execute-order.js';

export async function stop(name: string, { json }: OutputFlags): Promise<void> {
  const project = currentProject();
  const workspace = await openWorkspace(project, name);
  const { wasRunning, leftovers, jobs } = await stopWithJobs(workspace);
  if (json) return printJson({ ...workspaceJson(readSnapshot(workspace)), wasRunning });

  const next = [`  Carry on with: claude-iterate resume ${name}`];
  if (wasRunning) printDone(project, `Stopped ${name}`, next);
  else if (jobs > 0)
    printDone(project, `Told the workers to stop ${plural(jobs, 'job')} of ${name}`, next);
  else if (leftovers > 0)
    printDone(project, `${name} had crashed. Ended ${plural(leftovers, 'leftover')} of it.`, next);
  else print([`${name} is not running.`]);
}
