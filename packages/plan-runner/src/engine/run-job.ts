import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Changes,
  type Conclusion,
  type EventOf,
  errorCode,
  type Outcome,
  toIterateError,
} from '@ci/schema';
import type { Step } from '@ci/schema/internal';
import { concernsOf, isDone, listEvidence, metricOf, searchOf } from '@ci/status/internal';
import { workspaceFile } from '@ci/workspace/internal';
import { findFullDisk } from '../model/disk-space.js';
import { stepsOf } from '../model/event-log.js';
import type { Job } from '../model/job.js';
import { Answers } from './answers.js';
import { conclusionOfAbort, costCap } from './caps.js';
import { conclude, describeBrokenChecks, describeBrokenResult, isRunVerified } from './conclude.js';
import { takeUp, takeUpNotes } from './further-work.js';
import { syncMetadata } from './metadata-view.js';
import { findNeeds } from './needs.js';
import { findRedos, reopeningsFor } from './reopen.js';
import { type Coordinator, StepRunner } from './run-step.js';
import { schedule } from './schedule.js';
import { isDisproved } from './search.js';

/** How a run ended, why, and what it cost. */
export type RunResult = Omit<EventOf<'run.finished'>, 'type' | 'time'>;

/** Any other step would end with these outcomes too, so no more steps are started after one of them. */
const ENDS_THE_RUN: Outcome[] = ['error', 'interrupted', 'limit'];

const MAX_LISTED_FILES = 50;
const MAX_CONCERNS = 200;

/** Runs a started job to its end. Every ending is a value. `finish` stops everything that is still running. */
export async function runJob(parts: Coordinator, finish: () => Promise<void>): Promise<RunResult> {
  const { job, recorder, integrator, protection, time, signal } = parts;
  let conclusion: Conclusion;
  let changes: Changes | undefined;
  const runner = new StepRunner(parts);
  try {
    await integrator.begin();
    let closed: Conclusion | undefined;
    while (!closed) closed = await runner.search.close(await runUntilProven(runner, parts));
    conclusion = closed;
    // An agent may tick its own phase once that phase has passed.
    if (recorder.state.violations.some(({ kind }) => kind === 'setting')) await protection.record();
    const files = await integrator.changes();
    changes = { files: files.slice(0, MAX_LISTED_FILES), count: files.length };
    await syncMetadata(job.workspace, recorder, conclusion.outcome);
  } catch (error) {
    conclusion = explainError(error, job);
    await syncMetadata(job.workspace, recorder, 'error').catch(() => undefined);
  }

  const isTimeUp = conclusionOfAbort(signal).outcome === 'limit';
  await finish();
  const { costUsd, isLowerBound, chargedUsd, steps } = recorder.state;
  const needs = findNeeds(conclusion, recorder.state, { ...job, isTimeUp });
  const verified =
    conclusion.outcome === 'completed' &&
    isRunVerified(stepsOf(job, recorder.state), recorder.state) &&
    !isDisproved(searchOf(recorder.state));
  const isNeedless =
    conclusion.outcome === 'completed' && changes?.count === 0 && job.options.fresh;
  const reason = recorder.clean(
    isNeedless ? `There was nothing to change. ${conclusion.reason}` : conclusion.reason,
  );
  const costs = { costUsd, isLowerBound, chargedUsd: chargedUsd || undefined };
  const result = await deliver(parts, {
    ...conclusion,
    reason,
    needs,
    ...costs,
    verified,
    evidence: job.steps.some(({ policy }) => policy.evidence) ? listEvidence(steps) : [],
    concerns: concernsOf(steps).slice(0, MAX_CONCERNS),
    changes,
    metric: metricOf(recorder.state),
    timeSpent: time.spent,
    ahead: runner.ahead.account,
  });
  recorder.recordIfPossible({ type: 'run.finished', ...result });
  return result;
}

/** Hands the result to the upstream, if there is one. If that fails, the run has not completed. */
async function deliver(
  { job, recorder, upstream }: Coordinator,
  result: RunResult,
): Promise<RunResult> {
  if (!upstream) return result;
  try {
    const pullRequest = await upstream.deliver({
      type: 'run.finished',
      time: new Date().toISOString(),
      ...result,
    });
    if (!pullRequest) recorder.warn(upstream.explainNoPullRequest());
    return { ...result, pullRequest };
  } catch (error) {
    const { message, hint } = toIterateError(error);
    const reason = recorder.clean(`The pull request is not up to date: ${message}`);
    if (result.outcome !== 'completed') {
      recorder.warn(reason);
      return result;
    }
    await syncMetadata(job.workspace, recorder, 'error').catch(() => undefined);
    return {
      ...result,
      outcome: 'error',
      reason,
      hint: `The work is proven, and kept. ${hint}`,
      verified: false,
    };
  }
}

/**
 * Runs the steps, and then every check on the result, since a later step may have broken an earlier
 * step's check. The run completes only if all checks pass and no note is left unread.
 */
async function runUntilProven(runner: StepRunner, parts: Coordinator): Promise<Conclusion> {
  const { job, recorder, integrator, steering, signal } = parts;
  const reopen = (events: ReturnType<typeof findRedos>): boolean => {
    for (const event of events) recorder.record(event);
    return events.length > 0;
  };
  steering.poll();
  reopen(findRedos(stepsOf(job, recorder.state), recorder.state));
  takeUpNotes(job, recorder);

  for (let repairs = 0; ; ) {
    const hadWork = !isDone(recorder.state);
    const steps = stepsOf(job, recorder.state);
    await syncMetadata(job.workspace, recorder);
    const { ended, halt } = await runSteps(runner, parts);
    if (halt) return halt;
    const conclusion = conclude(recorder.state, ended, job.stepNoun);
    // Other steps may have gone on spending after one step reached the cap.
    if (conclusion.needs?.maxCost) return costCap(recorder.state, job.settings);
    if (conclusion.outcome !== 'completed') return conclusion;

    steering.poll();
    if (takeUpNotes(job, recorder)) continue;
    for (const step of steps) recorder.chooseChecks(step, step.checks);
    const further = await integrator.catchUp?.();
    if (further && takeUp(further, job, recorder)) continue;
    const failures = await integrator.prove();
    if (!failures) return conclusionOfAbort(signal);
    const hasReopened = reopen(reopeningsFor(failures, steps, recorder.state));
    // Repairs are limited, or two checks that cannot both pass would reopen each other's steps forever.
    const mayRepair = hasReopened && (!hadWork || repairs++ === 0);
    if (mayRepair) continue;
    const broken = describeBrokenResult(failures, recorder.state.violations, steps, hasReopened);
    if (broken) return broken;
    steering.poll();
    if (!takeUpNotes(job, recorder)) return conclusion;
  }
}

/** Runs every step that can run. If a step fails and leaves a shared check broken, the run ends with `halt`. */
async function runSteps(
  runner: StepRunner,
  { job, recorder, integrator, steering }: Coordinator,
): Promise<{ ended: Map<Step, Conclusion>; halt?: Conclusion }> {
  let halt: Conclusion | undefined;
  const ended = await schedule(
    stepsOf(job, recorder.state),
    {
      atOnce: job.settings.parallel,
      ahead: job.settings.ahead ? runner.ahead : undefined,
      answers: new Answers(recorder, steering),
    },
    async (step, turn) => {
      const conclusion = await runner.run(step, turn);
      if (!conclusion || conclusion.outcome === 'completed') return conclusion;
      if (ENDS_THE_RUN.includes(conclusion.outcome) && !runner.waits.hasOtherAgents(step)) {
        turn.endRun();
        return conclusion;
      }
      const broken = (await integrator.findBrokenChecks?.(step)) ?? [];
      if (broken.length === 0) return conclusion;
      halt = describeBrokenChecks(step, conclusion, broken, recorder.state, job.workspace.name);
      turn.endRun();
      return conclusion;
    },
  );
  return { ended, halt };
}

function explainError(error: unknown, { project, workspace }: Job): Conclusion {
  // Git's reftable format reports a full disk only as an I/O error.
  const full = errorCode(error) === 'GIT_FAILED' && findFullDisk(join(project.root, '.git'));
  const { message: reason, hint } = toIterateError(full || error);
  if (existsSync(workspaceFile(workspace.path, 'metadata')))
    return { outcome: 'error', reason, hint };
  return {
    outcome: 'error',
    reason: `The workspace was deleted during the run, perhaps by "git clean -x": ${workspace.path}`,
    hint: 'The work in the project is untouched. Start again with --prompt, or keep workspacesDir outside the project.',
  };
}
