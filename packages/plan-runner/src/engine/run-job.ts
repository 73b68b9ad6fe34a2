import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createRedactor } from '@ci/files';
import { Checkpoints } from '@ci/sandbox';
import {
  type Changes,
  type Conclusion,
  type EventOf,
  formatStamp,
  plural,
  toIterateError,
} from '@ci/schema';
import { Journal } from '@ci/status';
import { workspaceFile } from '@ci/workspace';
import { Guard } from '../terms/guard.js';
import { abortWhenTimeIsUp } from './caps.js';
import type { Host, Job } from './job.js';
import { endLeftovers, postMark } from './leftovers.js';
import { syncMetadata } from './metadata-view.js';
import { isVerified } from './proof.js';
import { Recorder } from './recorder.js';
import { Run } from './run.js';
import { runStep } from './run-step.js';
import { schedule } from './schedule.js';

/** How a run ended, why, and what it cost. */
export type RunResult = Omit<EventOf<'run.finished'>, 'type' | 'time'>;

const MOST_LISTED_FILES = 50;

/**
 * Starts or resumes a job, whose locks the caller holds.
 * It throws if the start is refused. Once the run has begun, every ending is a value.
 */
export async function runJob(job: Job, host: Host): Promise<RunResult> {
  const { workspace, settings } = job;
  const log = `iterate-${formatStamp(Date.now())}.log`;
  const journal = new Journal(workspaceFile(workspace.path, 'journal'));
  const recorder = new Recorder({
    journal,
    logPath: join(workspace.path, log),
    redact: createRedactor(host.env),
    onEvent: host.onEvent,
  });
  const over = new AbortController();
  const signal = AbortSignal.any([over.signal, ...(host.signal ? [host.signal] : [])]);
  if (settings.maxTimeMs) void abortWhenTimeIsUp(over, settings.maxTimeMs);
  let withdrawMark: (() => void) | undefined;

  try {
    const leftovers = await endLeftovers(job.project);
    const checkpoints = await openCheckpoints(job, host);
    const guard = new Guard({ job, recorder, checkpoints });
    await guard.refuseUnacceptedChanges();
    await job.guarded.save();

    const mark = randomBytes(12).toString('hex');
    withdrawMark = postMark(job.project, mark);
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
    return await runToEnd(
      new Run({ job, recorder, checkpoints, guard, env: host.env, signal, mark }),
      job,
    );
  } finally {
    over.abort();
    withdrawMark?.();
    recorder.close();
    journal.close();
  }
}

async function runToEnd(run: Run, job: Job): Promise<RunResult> {
  let conclusion: Conclusion;
  let changes: Changes | undefined;
  try {
    await run.guard.agree();
    await syncMetadata(run);
    conclusion = await schedule(job.steps, (step) => runStep(run, step));
    changes = await summarizeChanges(run);
    await syncMetadata(run, conclusion.outcome);
  } catch (error) {
    conclusion = explainError(error, run);
    await syncMetadata(run, 'error').catch(() => undefined);
  }

  const { costUsd, steps } = run.state;
  const verified = conclusion.outcome === 'completed' && steps.every(isVerified);
  const reason = run.recorder.clean(conclusion.reason);
  const result = { ...conclusion, reason, costUsd, verified, changes };
  run.recorder.recordIfPossible({ type: 'run.finished', ...result });
  return result;
}

function explainError(error: unknown, { workspace }: Run): Conclusion {
  const { message: reason, hint } = toIterateError(error);
  if (existsSync(workspaceFile(workspace.path, 'metadata')))
    return { outcome: 'error', reason, hint };
  return {
    outcome: 'error',
    reason: `The workspace was deleted during the run, perhaps by "git clean -x": ${workspace.path}`,
    hint: 'The work in the project is untouched. Start again with --prompt, or keep workspacesDir outside the project.',
  };
}

async function openCheckpoints({ project, workspace }: Job, { env }: Host): Promise<Checkpoints> {
  const { created } = await workspace.getMetadata();
  return Checkpoints.open({
    root: project.root,
    storeDir: workspaceFile(workspace.path, 'checkpoints'),
    // Two projects in one repository may each have a workspace of this name.
    id: `${workspace.name}/${Date.parse(created)}`,
    exclude: [project.workspacesDir, resolve(project.root, project.config.archiveDir)],
    env,
  });
}

/** What the run's agents have changed on balance, over all of its starts. */
async function summarizeChanges({ state: { steps }, checkpoints }: Run): Promise<Changes> {
  const worked = steps.filter((step) => step.firstCheckpoint);
  const files = await checkpoints.changes({
    from: await checkpoints.orOpening(worked[0]?.firstCheckpoint),
    to: await checkpoints.take('End'),
    paths: worked.every((step) => step.touched)
      ? worked.flatMap((step) => step.touched ?? [])
      : null,
  });
  return { files: files.slice(0, MOST_LISTED_FILES), count: files.length };
}
