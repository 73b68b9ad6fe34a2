import { dirname, resolve } from 'node:path';
import { type EventOf, IterateError } from '@ci/schema';
import {
  isRequested,
  openProject,
  openWorkspace,
  type Project,
  readSnapshot,
  unpauseRun,
} from '@ci/workspace/internal';
import type { RunFlags, RunKind } from '../flags/define.js';
import { flagOf, optionsToKeep, toRunOptions } from '../flags/run-options.js';
import { printDone, printJson } from '../output/print.js';
import { planRun } from './plan-run.js';
import { run } from './run.js';

const OF_GOALS = ['prompt', 'mode', 'maxIterations', 'delay'] as const;
const OF_PLANS = ['from', 'progress', 'parallel'] as const;
const OF_PIPELINES = ['input', 'pipelineId', 'fromStep', 'workspace', 'isolation'] as const;

export async function resume(name: string, flags: RunFlags): Promise<void> {
  const project = openProject({ cwd: process.cwd(), env: process.env });
  const workspace = await openWorkspace(project, name);
  const snapshot = readSnapshot(workspace);
  if (snapshot.pid === undefined || flags.dryRun) {
    if (snapshot.run?.start) return startAgain(project, snapshot.run.start, { ...flags, name });
    throw new IterateError('NOT_STARTED', `Workspace '${name}' has not been run yet`, {
      hint: `Start it: claude-iterate run ${name}`,
    });
  }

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

async function startAgain(
  { root }: Project,
  { source, options }: EventOf<'run.started'>,
  flags: RunFlags & { name: string },
): Promise<void> {
  const stray = NOT_FOR[source.kind].find((key) => flags[key] !== undefined);
  if (stray)
    throw new IterateError(
      'USAGE',
      `${flagOf(stray)} is not for a ${source.kind}, which '${flags.name}' runs`,
      { hint: 'Leave it out.' },
    );
  const earlier = optionsToKeep(options);
  if (source.kind === 'goal') return run(flags.name, flags, earlier);
  const file = resolve(root, source.file);
  if (source.kind === 'plan') return planRun(file, flags, earlier);
  const sameRun = { pipelineId: source.pipelineId, workspace: dirname(source.folder), ...flags };
  return (await import('./pipeline-run.js')).pipelineRun(file, sameRun, earlier);
}
