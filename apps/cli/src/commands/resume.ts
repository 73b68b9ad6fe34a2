import { completeOrder } from '@ci/plan-runner';
import { IterateError } from '@ci/schema';
import { openProject, openWorkspace, type Project, unpauseRun } from '@ci/workspace';
import { isRequested, readSnapshot } from '@ci/workspace/internal';
import type { RunFlags } from '../flags/define.js';
import { givenRunFlags } from '../flags/run-flags.js';
import { toRunOptions } from '../flags/setting-flags.js';
import { printDone, printJson } from '../output/print.js';
import { startRun } from '../watch/start-run.js';
import { orderFieldsOf } from './run.js';

export async function resume(name: string, flags: RunFlags): Promise<void> {
  const project = openProject({ cwd: process.cwd(), env: process.env });
  const workspace = await openWorkspace(project, name);
  const snapshot = readSnapshot(workspace);
  if (snapshot.pid === undefined || flags.dryRun) return startAgain(project, name, flags);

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

async function startAgain(project: Project, name: string, flags: RunFlags): Promise<void> {
  const order = await completeOrder(project, {
    ...orderFieldsOf(flags),
    name,
    prompt: flags.prompt,
    options: toRunOptions(flags),
  });
  const inapplicable = givenRunFlags(flags).find(
    ({ option, kinds }) => kinds?.includes(order.kind) === false && !option.negate,
  );
  if (inapplicable)
    throw new IterateError(
      'USAGE',
      `${inapplicable.option.long} is not for a ${order.kind}, which '${name}' runs`,
      { hint: 'Leave it out.' },
    );
  return startRun(order, flags, project);
}
