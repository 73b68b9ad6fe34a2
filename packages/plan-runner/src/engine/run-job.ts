import { existsSync } from 'node:fs';
import {
  type Changes,
  type Conclusion,
  type EventOf,
  type Outcome,
  toIterateError,
} from '@ci/schema';
import { concernsOf, hasOpenConcerns, isDone } from '@ci/status/internal';
import { workspaceFile } from '@ci/workspace/internal';
import { isVerified } from '../model/proof.js';
import type { Step } from '../model/step.js';
import { costCap, haltOf } from './caps.js';
import { conclude, describeBrokenResult, describeDamage } from './conclude.js';
import { syncMetadata } from './metadata-view.js';
import { findNeeds } from './needs.js';
import { findReopenings, reopeningsFor, reopenLast } from './reopen.js';
import { type Coordinator, StepRunner } from './run-step.js';
import { schedule } from './schedule.js';

/** How a run ended, why, and what it cost. */
export type RunResult = Omit<EventOf<'run.finished'>, 'type' | 'time'>;

/** These would meet any other step too, so after one of them no more are started. */
const ENDS_THE_RUN: Outcome[] = ['error', 'interrupted', 'limit'];

const MOST_LISTED_FILES = 50;
const MOST_CONCERNS = 200;

/** Runs a job that has been started to its end. Every ending is a value. `finish` stops all that is still going on. */
export async function runJob(parts: Coordinator, finish: () => Promise<void>): Promise<RunResult> {
  const { job, recorder, integrator, protection, time, signal } = parts;
  let conclusion: Conclusion;
  let changes: Changes | undefined;
  try {
    await integrator.begin();
    conclusion = await runUntilProven(parts);
    // An agent may tick its own phase once that phase has passed.
    if (recorder.state.violations.some(({ kind }) => kind === 'setting')) await protection.record();
    const files = await integrator.changes();
    changes = { files: files.slice(0, MOST_LISTED_FILES), count: files.length };
    await syncMetadata(job.workspace, recorder, conclusion.outcome);
  } catch (error) {
    conclusion = explainError(error, job.workspace.path);
    await syncMetadata(job.workspace, recorder, 'error').catch(() => undefined);
  }

  const isTimeUp = haltOf(signal).outcome === 'limit';
  await finish();
  const { costUsd, isLowerBound, chargedUsd, steps } = recorder.state;
  const needs = findNeeds(conclusion, recorder.state, { ...job, isTimeUp });
  const done = steps.filter(({ status }) => status !== 'skipped');
  const verified =
    conclusion.outcome === 'completed' &&
    done.length > 0 &&
    done.every((step) => step.isCommand || (isVerified(step) && !hasOpenConcerns(step)));
  const reason = recorder.clean(conclusion.reason);
  const costs = { costUsd, isLowerBound, chargedUsd: chargedUsd || undefined };
  const result = await deliver(parts, {
    ...conclusion,
    reason,
    needs,
    ...costs,
    verified,
    concerns: concernsOf(steps).slice(0, MOST_CONCERNS),
    changes,
    timeSpent: time.spent,
  });
  recorder.recordIfPossible({ type: 'run.finished', ...result });
  return result;
}

/** Hands the result to the upstream, if there is one. A run whose result has not arrived has not completed. */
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
    if (!pullRequest) recorder.warn('There is no pull request, since no change has landed.');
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
 * Runs the steps, and then every check on the result, since a later step may have broken an earlier one's.
 * It completes only if they all pass, and no note of the user's is left unread.
 */
async function runUntilProven(parts: Coordinator): Promise<Conclusion> {
  const { job, recorder, integrator, steering, signal } = parts;
  const runner = new StepRunner(parts);
  const reopen = (events: ReturnType<typeof findReopenings>): boolean => {
    for (const event of events) recorder.record(event);
    return events.length > 0;
  };
  steering.look();
  reopen(findReopenings(job.steps, recorder.state, { isStart: true }));

  for (let mends = 0; ; ) {
    const hadWork = !isDone(recorder.state);
    await syncMetadata(job.workspace, recorder);
    const { ended, damage } = await runSteps(runner, parts);
    if (damage) return damage;
    const conclusion = conclude(recorder.state, ended, job.stepNoun);
    // Others may have gone on spending after one step met the cap.
    if (conclusion.needs?.maxCost) return costCap(recorder.state, job.settings);
    if (conclusion.outcome !== 'completed') return conclusion;

    const unsettled = await integrator.catchUp?.();
    if (unsettled && reopen(reopenLast(job.steps, recorder.state, unsettled))) continue;
    for (const step of job.steps) recorder.chooseChecks(step, step.checks);
    const failures = await integrator.prove();
    if (!failures) return haltOf(signal);
    const hasReopened = reopen(reopeningsFor(failures, job.steps, recorder.state));
    // Two checks that cannot both hold would otherwise take turns for good.
    const mayMend = hasReopened && (!hadWork || mends++ === 0);
    if (mayMend) continue;
    const broken = describeBrokenResult(
      failures,
      recorder.state.violations,
      job.steps,
      hasReopened,
    );
    if (broken) return broken;
    steering.look();
    if (!reopen(findReopenings(job.steps, recorder.state, { isStart: false }))) return conclusion;
  }
}

/** Runs each step that can be. One that fails and leaves a shared check broken ends the run, with `damage`. */
async function runSteps(
  runner: StepRunner,
  { job, recorder, integrator }: Coordinator,
): Promise<{ ended: Map<Step, Conclusion>; damage?: Conclusion }> {
  let damage: Conclusion | undefined;
  const ended = await schedule(job.steps, job.settings.parallel, async (step, turn) => {
    const conclusion = await runner.run(step, turn);
    if (conclusion.outcome === 'completed') return conclusion;
    if (ENDS_THE_RUN.includes(conclusion.outcome) && !runner.waits.hasOtherAgents(step)) {
      turn.endRun();
      return conclusion;
    }
    const broken = (await integrator.findDamage?.(step)) ?? [];
    if (broken.length === 0) return conclusion;
    damage = describeDamage(step, conclusion, broken, recorder.state, job.workspace.name);
    turn.endRun();
    return conclusion;
  });
  return { ended, damage };
}

function explainError(error: unknown, workspacePath: string): Conclusion {
  const { message: reason, hint } = toIterateError(error);
  if (existsSync(workspaceFile(workspacePath, 'metadata')))
    return { outcome: 'error', reason, hint };
  return {
    outcome: 'error',
    reason: `The workspace was deleted during the run, perhaps by "git clean -x": ${workspacePath}`,
    hint: 'The work in the project is untouched. Start again with --prompt, or keep workspacesDir outside the project.',
  };
}
