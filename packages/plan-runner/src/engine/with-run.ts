import { join } from 'node:path';
import { createRedactor, sweepDrafts } from '@ci/files/internal';
import { formatStamp, plural, type StepOutline } from '@ci/schema/internal';
import { ActivityFile } from '@ci/status/internal';
import { withdraw, workspaceFile } from '@ci/workspace/internal';
import { abortWhenTimeIsUp } from './caps.js';
import type { Host, Job, Step } from './job.js';
import { endLeftovers, endOwnLeftovers, newMark } from './leftovers.js';
import { type EventSink, Recorder } from './recorder.js';
import { Run } from './run.js';
import type { Site } from './site.js';
import { Steering } from './steering.js';

/** Starts a job whose locks the caller holds, and hands it to `body`. It throws if the start is refused. */
export async function withRun<Result>(
  { job, journal, log: logKind }: { job: Job; journal: EventSink; log: 'iterate' | 'verify' },
  { env, onEvent, ...host }: Host,
  body: (run: Run) => Promise<Result>,
): Promise<Result> {
  const { project, workspace, settings } = job;
  const { branch, parallel, maxIterations } = settings;
  const log = `${logKind}-${formatStamp(Date.now())}.log`;
  const recorder = new Recorder({
    journal,
    logPath: join(workspace.path, log),
    activity: new ActivityFile(workspaceFile(workspace.path, 'activity')),
    redact: createRedactor(env),
    onEvent,
  });
  const over = new AbortController();
  const signal = AbortSignal.any([over.signal, ...(host.signal ? [host.signal] : [])]);
  if (settings.maxTimeMs) void abortWhenTimeIsUp(over, settings.maxTimeMs);
  let site: Site | undefined;

  try {
    const leftovers =
      (await endOwnLeftovers(recorder.state)) +
      (settings.isSandboxed ? 0 : await endLeftovers(project));
    for (const folder of [project.workspacesDir, workspace.path]) sweepDrafts(folder);
    withdraw(workspace);
    const mark = newMark();
    site = await job.openSite({ job, recorder, env, mark });
    await job.guarded.save();

    recorder.record({
      type: 'run.started',
      name: workspace.name,
      pid: process.pid,
      mark,
      source: job.source,
      steps: job.steps.map(outlineOf),
      branch,
      parallel,
      options: job.options,
      maxIterations,
      promptDigest: job.promptDigest,
      log,
    });
    for (const warning of job.warnings) recorder.warn(warning);
    if (leftovers > 0)
      recorder.warn(`Ended ${plural(leftovers, 'leftover')} of a run that was killed`);
    const steering = new Steering(workspace, recorder, over);
    return await body(new Run({ job, recorder, site, steering, env, signal, mark }));
  } finally {
    over.abort();
    await site?.close();
    recorder.close();
  }
}

function outlineOf(step: Step): StepOutline {
  const { id, key, label, title, dependsOn, checks, digest } = step;
  const { isCommand, isMarkedDone, skip, imported } = step;
  return {
    id,
    key,
    label,
    title,
    dependsOn,
    checks,
    digest,
    isCommand,
    isMarkedDone,
    skip,
    imported,
  };
}
