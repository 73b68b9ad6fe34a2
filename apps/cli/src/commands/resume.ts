import { orderToResume, type RunOrder } from '@ci/plan-runner/internal';
import { flagOf } from '@ci/report/internal';
import { IterateError } from '@ci/schema';
import { openProject, openWorkspace, unpauseRun } from '@ci/workspace';
import { isRequested, readSnapshot } from '@ci/workspace/internal';
import type { RunFlags, RunKind } from '../flags/define.js';
import { toRunOptions } from '../flags/run-options.js';
import { printDone, printJson } from '../output/print.js';
import { planRun } from './plan-run.js';
import { run } from './run.js';

const OF_GOALS = ['prompt', 'mode', 'maxIterations', 'delay'] as const;
const OF_PLANS = ['from', 'redo', 'progress', 'parallel', 'independent', 'tick'] as const;
const OF_PIPELINES = ['input', 'pipelineId', 'fromStep', 'workspace', 'isolation'] as const;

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
  if (
    [
      ...Object.values(toRunOptions(flags)),
      ...[...OF_PLANS, ...OF_PIPELINES].map((key) => flags[key]),
    ].some((value) => value !== undefined)
  ) {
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

/** The flags that a run of each kind has no use for. */
const NOT_FOR: Record<RunKind, (keyof RunFlags)[]> = {
  goal: [...OF_PLANS, ...OF_PIPELINES],
  plan: [...OF_GOALS, ...OF_PIPELINES],
  pipeline: [...OF_GOALS, ...OF_PLANS, 'stagnationThreshold'],
};

async function startAgain(order: RunOrder, flags: RunFlags & { name: string }): Promise<void> {
  const stray = NOT_FOR[order.kind].find((key) => flags[key] !== undefined);
  if (stray)
    throw new IterateError(
      'USAGE',
      `${flagOf(stray)} is not for a ${order.kind}, which '${flags.name}' runs`,
      { hint: 'Leave it out.' },
    );
  if (order.kind === 'goal') return run(flags.name, flags, order.options);
  if (order.kind === 'plan') return planRun(order.file, flags, order);
  const sameRun = { pipelineId: order.pipelineId, workspace: order.root, ...flags };
  return (await import('./pipeline-run.js')).pipelineRun(order.file, sameRun, order.options);
}
