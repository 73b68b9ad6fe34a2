import { setMaxListeners } from 'node:events';
import { join } from 'node:path';
import { makeFolder, sweepDrafts } from '@ci/files';
import { CommandSandbox } from '@ci/sandbox/internal';
import { formatStamp, plural } from '@ci/schema';
import { stepOutlineSchema } from '@ci/schema/internal';
import { ActivityFile } from '@ci/status/internal';
import { secretsOfProject, withdraw, workspaceFile } from '@ci/workspace/internal';
import type { Tools } from '../attempt/attempt.js';
import { createExecutor } from '../attempt/executor.js';
import { abortWhenTimeIsUp, Halt } from '../engine/caps.js';
import { type EventSink, Recorder } from '../engine/recorder.js';
import type { Coordinator } from '../engine/run-step.js';
import { Steering } from '../engine/steering.js';
import { openInPlace } from '../integrate/in-place.js';
import { endLeftovers, endOwnLeftovers, newMark, writeMarkFile } from '../integrate/leftovers.js';
import { openOnBranch } from '../integrate/on-branch.js';
import type { OpenIntegrator } from '../integrate/parts.js';
import { Gate } from '../model/gate.js';
import type { OpensWorkers, StateHost } from '../model/host.js';
import type { Integrator } from '../model/integrator.js';
import type { Job } from '../model/job.js';
import { withoutOwnSecrets, withoutPassword } from '../model/own-secrets.js';
import { Slots } from '../model/slots.js';
import { TimeAccount } from '../model/time-account.js';
import type { Upstream } from '../model/upstream.js';
import { type Workers } from '../model/workers.js';
import { openSandbox } from '../places/open-sandbox.js';
import { Shell } from '../places/shell.js';
import { runIdOf } from '../places/workspace-ids.js';
import { RunProtection } from '../protection/run-protection.js';
import { HiddenResults } from './hidden-results.js';
import { suggestAhead } from './suggest-ahead.js';

/** A job whose locks the caller holds, with what carries it out and where it is recorded. */
interface Launch extends Pick<Tools, 'agentOf'> {
  job: Job;
  /** By default the job works on its branch, or in place if it has no branch. */
  openIntegrator?: OpenIntegrator;
  upstream?: Upstream;
  journal: EventSink;
  /** Whether this is only `verify`, so that the workspace is to remember none of its settings. */
  isVerifyOnly?: boolean;
}

/** Puts the engine together, records the start, and hands over to `body`. It throws if the start is refused. */
export async function withRun<Result>(
  { job, agentOf, journal, upstream, ...given }: Launch,
  { onEvent, ...host }: StateHost,
  body: (parts: Coordinator, finish: () => Promise<void>) => Promise<Result>,
): Promise<Result> {
  const { project, workspace, settings } = job;
  const { branch, parallel, checkJobs, maxIterations } = settings;
  const env = withoutOwnSecrets(host.env);
  const logFile = `${given.isVerifyOnly ? 'verify' : 'iterate'}-${formatStamp(Date.now())}.log`;
  const hidden = new HiddenResults(job);
  const secrets = secretsOfProject(project, host.env);
  const gate = new Gate(secrets, settings.allowLand);
  const suggest = suggestAhead(job, (message) => recorder.warn(message));
  const recorder: Recorder = new Recorder({
    journal,
    logPath: join(workspace.path, logFile),
    activity: new ActivityFile(workspaceFile(workspace.path, 'activity')),
    redact: secrets.redact,
    onEvent(event) {
      const heard = onEvent?.(hidden.reveal(event, recorder.clean), recorder.state);
      suggest(event, recorder.state);
      return heard;
    },
  });
  const controller = new AbortController();
  const signal = AbortSignal.any([controller.signal, ...(host.signal ? [host.signal] : [])]);
  // Each process and wait of a parallel run listens to it, and Node would warn of more than ten.
  setMaxListeners(0, signal);
  if (settings.maxTimeMs) void abortWhenTimeIsUp(controller, settings.maxTimeMs);
  const { openIntegrator = branch ? (parts) => openOnBranch(branch, parts) : openInPlace } = given;
  let integrator: Integrator | undefined;
  let workers: Workers | undefined;
  let sandbox: CommandSandbox | undefined;
  let shell: Shell | undefined;
  let removeMarkFile: (() => void) | undefined;
  const slots = new Slots(project, host.env);
  async function finish(): Promise<void> {
    await shell?.drain((message) => recorder.notice(message));
    controller.abort();
    await integrator?.close();
    await workers?.close();
    await sandbox?.close();
    removeMarkFile?.();
    slots.close();
  }

  try {
    const time = new TimeAccount();
    const leftovers =
      (await endOwnLeftovers(recorder.state)) +
      (settings.isApart ? 0 : await endLeftovers(project));
    for (const folder of [project.workspacesDir, workspace.path]) sweepDrafts(folder);
    withdraw(workspace);

    // If a read-only folder is missing, the agent's sandbox would create a file at its path.
    if (settings.sandbox) makeFolder(workspaceFile(workspace.path, 'notes'));
    if (settings.queue)
      workers = await (host.workers as OpensWorkers).open({
        job,
        runId: await runIdOf(workspace),
        log: recorder,
        gate,
        env: host.env,
        time,
        signal,
        halt: (conclusion) => controller.abort(new Halt(conclusion)),
        onHiddenOutput: hidden.note,
      });
    else
      sandbox =
        settings.sandbox &&
        openSandbox(project, settings.sandbox, {
          env,
          readOnly: [project.workspacesDir],
          isApart: settings.isApart,
        });
    Object.assign(env, sandbox?.outsideEnv);
    const tools = { agentOf, mark: newMark(), slots, sandbox, clean: recorder.clean };
    const { mark } = tools;
    shell = new Shell({
      ...tools,
      secrets,
      onNotice: (text) => recorder.notice(text),
      signal,
      env,
      checkJobs,
      time,
      onHiddenOutput: hidden.note,
    });
    const protection = new RunProtection(job, recorder);
    integrator = await openIntegrator({
      job,
      log: recorder,
      protection,
      gate,
      shell,
      sandbox,
      env,
      mark,
      upstream,
      workers,
      signal,
    });
    if (!settings.isApart) removeMarkFile = writeMarkFile(project, mark);
    if (!given.isVerifyOnly) {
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
      remembered: Object.keys(job.remembered),
      model: settings.model
        ? { name: settings.model, agent: settings.agents.work[0]?.name ?? '' }
        : undefined,
      maxIterations,
      maxCostUsd: settings.maxCost || undefined,
      promptDigest,
      hiddenChecks: Object.keys(settings.hiddenChecks).length || undefined,
      log: logFile,
    });
    for (const warning of [...job.warnings, ...(upstream?.warnings ?? [])]) recorder.warn(warning);
    if (leftovers > 0)
      recorder.warn(`Ended ${plural(leftovers, 'leftover')} of a run that was killed`);
    const steering = new Steering({
      job,
      log: recorder,
      run: controller,
      time,
      answeredNotes: upstream?.answeredNotes,
    });
    const local = createExecutor(tools, integrator.placeOf);
    const executor =
      (integrator.works && workers?.createExecutor(local, integrator.works)) ?? local;
    return await body(
      { job, recorder, steering, protection, executor, integrator, upstream, time, signal },
      finish,
    );
  } finally {
    await finish();
    recorder.close();
  }
}
