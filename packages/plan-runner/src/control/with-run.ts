import { join } from 'node:path';
import { keepAwake } from '@ci/agent/internal';
import { makeFolder, sweepDrafts } from '@ci/files';
import { CommandSandbox } from '@ci/sandbox/internal';
import { formatStamp, IterateError, plural } from '@ci/schema';
import { stepOutlineSchema } from '@ci/schema/internal';
import { ActivityFile, Journal } from '@ci/status/internal';
import { redactorFor, withdraw, workspaceFile } from '@ci/workspace/internal';
import type { Tools } from '../attempt/attempt.js';
import { createExecutor } from '../attempt/executor.js';
import { abortWhenTimeIsUp, Halt } from '../engine/caps.js';
import { type EventSink, Recorder } from '../engine/recorder.js';
import { type RunResult, runJob } from '../engine/run-job.js';
import type { Coordinator } from '../engine/run-step.js';
import { Steering } from '../engine/steering.js';
import { openInPlace } from '../integrate/in-place.js';
import { openOnBranch } from '../integrate/on-branch.js';
import type { OpenIntegrator } from '../integrate/parts.js';
import type { Integrator } from '../model/integrator.js';
import type { Job, StateHost } from '../model/job.js';
import { Slots } from '../model/slots.js';
import { TimeAccount } from '../model/time-account.js';
import { withoutOwnSecrets } from '../model/upstream.js';
import { type Workers, withoutPassword } from '../model/workers.js';
import { endLeftovers, endOwnLeftovers, newMark, writeMarkFile } from '../places/leftovers.js';
import { Shell } from '../places/shell.js';
import { runIdOf } from '../places/workspace-ids.js';
import { RunProtection } from '../protection/run-protection.js';
import { HiddenResults } from './hidden-results.js';

/** A job whose locks the caller holds, with the agents and the integrator that carry it out. */
export interface Launch extends Pick<Tools, 'agentOf'> {
  job: Job;
  /** By default the job works on its branch, or in place if it has no branch. */
  openIntegrator?: OpenIntegrator;
}

/** Where a start is recorded. */
interface Recording {
  journal: EventSink;
  logName: string;
  /** Whether the workspace is to remember none of this start's settings. */
  isTrial?: boolean;
}

/**
 * Starts or resumes a job, and runs it to its end.
 * It throws if the start is refused. Once the run has begun, every ending is a value.
 */
export async function launch(what: Launch, host: StateHost): Promise<RunResult> {
  if (what.job.options.pr && !host.upstream)
    throw new IterateError(
      'INVALID_OPTION',
      'The option pr needs a forge, which this package has not',
      {
        hint: 'Call runWithPullRequest of @ci/forge, or set pr to false.',
      },
    );
  if (what.job.options.queue && !host.openWorkers)
    throw new IterateError('INVALID_OPTION', 'The option queue needs @ci/worker', {
      hint: 'Call its runOnWorkers, or set queue to the empty string.',
    });
  const journal = new Journal(workspaceFile(what.job.workspace.path, 'journal'));
  const letSleep = what.job.settings.keepAwake ? keepAwake(withoutOwnSecrets(host.env)) : undefined;
  try {
    return await withRun({ ...what, journal, logName: 'iterate' }, host, runJob);
  } finally {
    letSleep?.();
    journal.close();
  }
}

/** Puts the engine together, records the start, and hands over to `body`. It throws if the start is refused. */
export async function withRun<Result>(
  { job, agentOf, journal, logName, ...given }: Launch & Recording,
  { onEvent, upstream, openWorkers, ...host }: StateHost,
  body: (parts: Coordinator, finish: () => Promise<void>) => Promise<Result>,
): Promise<Result> {
  const { project, workspace, settings } = job;
  const { branch, parallel, checkJobs, maxIterations } = settings;
  const env = withoutOwnSecrets(host.env);
  const logFile = `${logName}-${formatStamp(Date.now())}.log`;
  const hidden = new HiddenResults(job);
  const recorder: Recorder = new Recorder({
    journal,
    logPath: join(workspace.path, logFile),
    activity: new ActivityFile(workspaceFile(workspace.path, 'activity')),
    redact: redactorFor(project, host.env),
    onEvent: onEvent && ((event) => onEvent(hidden.reveal(event, recorder.clean), recorder.state)),
  });
  const controller = new AbortController();
  const signal = AbortSignal.any([controller.signal, ...(host.signal ? [host.signal] : [])]);
  if (settings.maxTimeMs) void abortWhenTimeIsUp(controller, settings.maxTimeMs);
  const { openIntegrator = branch ? (parts) => openOnBranch(branch, parts) : openInPlace } = given;
  let integrator: Integrator | undefined;
  let workers: Workers | undefined;
  let sandbox: CommandSandbox | undefined;
  let removeMarkFile: (() => void) | undefined;
  async function finish(): Promise<void> {
    controller.abort();
    await integrator?.close();
    await workers?.close();
    await sandbox?.close();
    removeMarkFile?.();
  }

  try {
    const time = new TimeAccount();
    const leftovers =
      (await endOwnLeftovers(recorder.state)) +
      (settings.isApart ? 0 : await endLeftovers(project));
    for (const folder of [project.workspacesDir, workspace.path]) sweepDrafts(folder);
    withdraw(workspace);
    const readOnly = [project.workspacesDir, ...project.configFiles];
    // If a read-only folder is missing, the agent's sandbox would create a file at its path.
    if (settings.sandbox) makeFolder(workspaceFile(workspace.path, 'notes'));
    if (job.options.queue)
      workers = await openWorkers?.({
        job,
        runId: await runIdOf(workspace),
        log: recorder,
        env: host.env,
        time,
        signal,
        halt: (conclusion) => controller.abort(new Halt(conclusion)),
        onHiddenOutput: hidden.note,
      });
    else sandbox = settings.sandbox && new CommandSandbox({ ...settings.sandbox, readOnly });
    const tools = { agentOf, mark: newMark(), slots: new Slots(), sandbox, clean: recorder.clean };
    const { mark } = tools;
    const shell = new Shell({ ...tools, env, checkJobs, time, onHiddenOutput: hidden.note });
    const protection = new RunProtection(job, recorder);
    integrator = await openIntegrator({
      job,
      log: recorder,
      protection,
      shell,
      env,
      mark,
      upstream,
      workers,
      signal,
    });
    if (!settings.isApart) removeMarkFile = writeMarkFile(project, mark);
    if (!given.isTrial) {
      await job.protectedSettings.save();
      hidden.save();
    }

    const { source, promptDigest } = job;
    const { hiddenChecks: _commands, ...options } = job.options;
    recorder.record({
      type: 'run.started',
      name: workspace.name,
      pid: process.pid,
      mark,
      source,
      steps: job.steps.map((step) => stepOutlineSchema.parse(step)),
      branch,
      parallel,
      options: { ...options, queue: options.queue && withoutPassword(options.queue) },
      maxIterations,
      promptDigest,
      hiddenChecks: Object.keys(settings.hiddenChecks).length || undefined,
      log: logFile,
    });
    for (const warning of [...job.warnings, ...(upstream?.warnings ?? [])]) recorder.warn(warning);
    if (leftovers > 0)
      recorder.warn(`Ended ${plural(leftovers, 'leftover')} of a run that was killed`);
    const steering = new Steering(workspace, recorder, controller, time);
    const local = createExecutor(tools, integrator.placeOf);
    const executor = workers?.createExecutor(local, integrator.placeOf) ?? local;
    return await body(
      { job, recorder, steering, protection, executor, integrator, upstream, time, signal },
      finish,
    );
  } finally {
    await finish();
    recorder.close();
  }
}
