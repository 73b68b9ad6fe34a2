import { orderToResume, type RunOrder } from '@ci/plan-runner/internal';
import { IterateError } from '@ci/schema';
import { openProject, openWorkspace, unpauseRun } from '@ci/workspace';
import { isRequested, readSnapshot } from '@ci/workspace/internal';
import type { RunFlags } from '../flags/define.js';
import { givenRunFlags } from '../flags/run-flags.js';
import { printDone, printJson } from '../output/print.js';
import { planRun } from './plan-run.js';
import { run } from './run.js';

export async function resume(name: string, flags: RunFlags): Promise<void> {
  const project = openProject({ cwd: process.cwd(), env: process.env });
  const workspace = await openWorkspace(project, name);
  const snapshot = readSnapshot(workspace);
  if (snapshot.pid === undefined || flags.dryRun)
    return startAgain(await orderToResume({ project, name }), { ...flags, name });

  if (!isRequested(snapshot, 'pause')) {
    throw new IterateError(
      'WORKSPACE_BUSY',
      `Workspace '${name}' is already running (pid ${snapshot.pid})`,
      { hint: `Watch it: claude-iterate logs -f ${name}` },
    );
  }
  if (givenRunFlags(flags).some(({ option }) => option.long !== '--detach')) {
    throw new IterateError('USAGE', 'A paused run keeps the options that it has', {
      hint: `To change them, stop it first: claude-iterate stop ${name}`,
    });
  }
  unpauseRun(workspace);
  if (flags.json)
    printJson({ type: 'run.resumed', time: new Date().toISOString(), pid: snapshot.pid });
  else
    printDone(project, `${name} carries on where it was started (pid ${snapshot.pid})`, [
      `  Watch it: claude-iterate logs -f ${name}`,
    ]);
}

async function startAgain(order: RunOrder, flags: RunFlags & { name: string }): Promise<void> {
  const inapplicable = givenRunFlags(flags).find(
    ({ option, kinds }) => kinds?.includes(order.kind) === false && !option.negate,
  );
  if (inapplicable)
    throw new IterateError(
      'USAGE',
      `${inapplicable.option.long} is not for a ${order.kind}, which '${flags.name}' runs`,
      { hint: 'Leave it out.' },
    );
  if (order.kind === 'goal') return run(flags.name, flags, order.options);
  if (order.kind === 'plan') return planRun(order.file, flags, order);
  const sameRun = { pipelineId: order.pipelineId, workspace: order.root, ...flags };
  return (await import('./pipeline-run.js')).pipelineRun(order.file, sameRun, order.options);
}
