import { existsSync } from 'node:fs';
import { type Changes, type Conclusion, type EventOf, toIterateError } from '@ci/schema/internal';
import { isDone, isSettled, Journal, nameOf } from '@ci/status/internal';
import { workspaceFile } from '@ci/workspace/internal';
import { costCap } from './caps.js';
import { conclude } from './conclude.js';
import type { Host, Job } from './job.js';
import { syncMetadata } from './metadata-view.js';
import { isVerified } from './proof.js';
import { checkResult, reopenSteps } from './reopen.js';
import type { Run } from './run.js';
import { runStep } from './run-step.js';
import { schedule } from './schedule.js';
import { withRun } from './with-run.js';

/** How a run ended, why, and what it cost. */
export type RunResult = Omit<EventOf<'run.finished'>, 'type' | 'time'>;

const MOST_LISTED_FILES = 50;

/**
 * Starts or resumes a job, whose locks the caller holds.
 * It throws if the start is refused. Once the run has begun, every ending is a value.
 */
export async function runJob(job: Job, host: Host): Promise<RunResult> {
  const journal = new Journal(workspaceFile(job.workspace.path, 'journal'));
  try {
    return await withRun({ job, journal, log: 'iterate' }, host, runToEnd);
  } finally {
    journal.close();
  }
}

async function runToEnd(run: Run): Promise<RunResult> {
  let conclusion: Conclusion;
  let changes: Changes | undefined;
  try {
    await run.site.begin();
    conclusion = (await reopenSteps(run)) ?? (await runSteps(run));
    // A phase that its agent marked done was a breach only until it was done.
    if (run.state.breaches.some(({ kind }) => kind === 'setting')) await run.site.guard.inspect();
    const files = await run.site.changes();
    changes = { files: files.slice(0, MOST_LISTED_FILES), count: files.length };
    await syncMetadata(run, conclusion.outcome);
  } catch (error) {
    conclusion = explainError(error, run);
    await syncMetadata(run, 'error').catch(() => undefined);
  }

  const { costUsd, steps } = run.state;
  const done = steps.filter(({ status }) => status !== 'skipped');
  const verified =
    conclusion.outcome === 'completed' &&
    done.length > 0 &&
    done.every((step) => step.isCommand || isVerified(step));
  const reason = run.recorder.clean(conclusion.reason);
  const result = { ...conclusion, reason, costUsd, verified, changes };
  await run.site.close();
  run.recorder.recordIfPossible({ type: 'run.finished', ...result });
  return result;
}

async function runSteps(run: Run, mayMend = true): Promise<Conclusion> {
  const hadWork = !isDone(run.state);
  await syncMetadata(run);
  const conclusion = await runGraph(run);
  if (conclusion.outcome !== 'completed' || !hadWork || run.job.source.kind !== 'plan')
    return conclusion;

  const cutShort = await checkResult(run);
  const broken = run.state.steps.find((step) => !isSettled(step));
  if (cutShort || !broken) return cutShort ?? conclusion;
  // Two checks that cannot both hold would otherwise take turns for good.
  if (mayMend) return runSteps(run, false);
  return {
    outcome: 'failed',
    reason: `A check of ${nameOf(broken)} passed when it was done, and fails on the final result`,
    hint: 'If later phases are meant to make it untrue, take it out of the plan. Then run it again.',
  };
}

async function runGraph(run: Run): Promise<Conclusion> {
  const ended = await schedule(run.job.steps, run.settings.parallel, (step) => runStep(run, step));
  const conclusion = conclude(run.state, ended);
  // Others may have gone on spending after one step met the cap.
  return conclusion.needs?.maxCost ? costCap(run.state.costUsd, run.settings) : conclusion;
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
