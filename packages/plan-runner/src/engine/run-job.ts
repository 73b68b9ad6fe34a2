import { existsSync } from 'node:fs';
import { type Changes, type Conclusion, type EventOf, toIterateError } from '@ci/schema';
import { Journal } from '@ci/status';
import { workspaceFile } from '@ci/workspace';
import type { Host, Job } from './job.js';
import { syncMetadata } from './metadata-view.js';
import { isVerified } from './proof.js';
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
    return await withRun({ job, journal, log: 'iterate' }, host, (run) => runToEnd(run, job));
  } finally {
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
