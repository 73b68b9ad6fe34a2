import { join } from 'node:path';
import { createRedactor, sweepDrafts } from '@ci/files';
import { Checkpoints } from '@ci/sandbox';
import { formatStamp, plural } from '@ci/schema';
import { type Project, type Workspace, withdraw, workspaceFile } from '@ci/workspace';
import { Guard } from '../terms/guard.js';
import { abortWhenTimeIsUp } from './caps.js';
import type { Host, Job } from './job.js';
import { endLeftovers, newMark, postMark } from './leftovers.js';
import { type EventSink, Recorder } from './recorder.js';
import { Run } from './run.js';
import { Steering } from './steering.js';

/** Starts a job whose locks the caller holds, and hands it to `body`. It throws if the start is refused. */
export async function withRun<Result>(
  { job, journal, log: logKind }: { job: Job; journal: EventSink; log: 'iterate' | 'verify' },
  { env, onEvent, ...host }: Host,
  body: (run: Run) => Promise<Result>,
): Promise<Result> {
  const { project, workspace, settings } = job;
  const log = `${logKind}-${formatStamp(Date.now())}.log`;
  const recorder = new Recorder({
    journal,
    logPath: join(workspace.path, log),
    redact: createRedactor(env),
    onEvent,
  });
  const over = new AbortController();
  const signal = AbortSignal.any([over.signal, ...(host.signal ? [host.signal] : [])]);
  if (settings.maxTimeMs) void abortWhenTimeIsUp(over, settings.maxTimeMs);
  let withdrawMark: (() => void) | undefined;

  try {
    const leftovers = await endLeftovers(project);
    for (const folder of [project.workspacesDir, workspace.path]) sweepDrafts(folder);
    withdraw(workspace);
    const checkpoints = await openCheckpoints(project, workspace, env);
    const guard = new Guard({ job, recorder, checkpoints });
    await guard.refuseUnacceptedChanges();
    await job.guarded.save();

    const mark = newMark();
    withdrawMark = postMark(project, mark);
    recorder.record({
      type: 'run.started',
      name: workspace.name,
      pid: process.pid,
      mark,
      steps: job.steps.map(({ task: _task, statusFile: _file, ...outline }) => outline),
      options: job.options,
      maxIterations: settings.maxIterations,
      promptDigest: job.promptDigest,
      log,
    });
    for (const warning of job.warnings) recorder.warn(warning);
    if (leftovers > 0)
      recorder.warn(`Ended ${plural(leftovers, 'leftover')} of a run that was killed`);
    const steering = new Steering(workspace, recorder, over);
    return await body(new Run({ job, recorder, checkpoints, guard, steering, env, signal, mark }));
  } finally {
    over.abort();
    withdrawMark?.();
    recorder.close();
  }
}

export async function openCheckpoints(
  project: Project,
  workspace: Workspace,
  env: NodeJS.ProcessEnv,
): Promise<Checkpoints> {
  return Checkpoints.open({
    root: project.root,
    storeDir: workspaceFile(workspace.path, 'checkpoints'),
    id: await checkpointsIdOf(workspace),
    exclude: [project.workspacesDir, project.archiveDir],
    env,
  });
}

/** The name alone would not do: two projects in one repository may each have such a workspace. */
export async function checkpointsIdOf(workspace: Workspace): Promise<string> {
  return `${workspace.name}/${Date.parse((await workspace.getMetadata()).created)}`;
}
