import type { AgentRef, Step } from '@ci/schema/internal';
import {
  isSettled,
  nameOf,
  protectionOf,
  type RunState,
  type StepState,
} from '@ci/status/internal';
import type { AttemptSpec } from '../model/attempt.js';
import { checksOf, checksOfResult, commandOf, lacksBaseline } from '../model/check.js';
import { stateOf } from '../model/event-log.js';
import type { Job } from '../model/job.js';
import { wantsEvidence } from '../model/proof.js';

const MAX_DEPENDENCIES = 30;

/** Builds the input of the step's open attempt, or of its next one. Pure. */
export function specOf(job: Job, run: RunState, step: Step, agent: AgentRef): AttemptSpec {
  const state = stateOf(run, step);
  const {
    work,
    results,
    verdict,
    history,
    progress,
    touched,
    concerns,
    evidence,
    frozenEdits,
    stage,
  } = state;
  const attempt = state.attempts + (stage && stage !== 'agent' ? 0 : 1);
  const worktree = run.worktrees[step.key];
  const { agreed, violations, byproducts, uncheckedSteps } = protectionOf(run, step);
  const { hiddenChecks: _hidden, queue: _queue, remote: _remote, ...settings } = job.settings;
  const checks = checksOf(job, run, step, attempt);
  const isLastToLand =
    worktree !== undefined &&
    worktree.base === run.branch?.tip &&
    run.steps.every((it) => it === state || isSettled(it));
  // In a parallel run, the branch has usually moved by the time the work is done, and the merge
  // must be checked anyway. Only the landing queue may reuse a setup.
  const { parallel, setup, commit } = settings;
  const open = new Set(run.steps.flatMap((it) => (isSettled(it) ? [] : it.id)));
  const isAlone =
    worktree?.base === run.branch?.tip &&
    run.steps.every(
      (it) => it === state || isSettled(it) || it.dependsOn.some((id) => open.has(id)),
    );
  const isQueueQuicker =
    worktree !== undefined && ((parallel > 1 && !isAlone) || setup !== '') && !isLastToLand;
  const isLikelyToPass = !stage && results.every(({ passed }) => passed);
  const needed = new Set(step.dependsOn);
  const base =
    worktree?.incoming?.tree ?? worktree?.base ?? state.landed?.parent ?? state.firstCheckpoint;
  const isSole = (command: string): boolean =>
    command.includes('CLAUDE_ITERATE_STEP') ||
    job.steps.every((it) => it.id === step.id || !it.checks.includes(command));

  return {
    step,
    attempt,
    agent,
    env: commandOf(job, step, attempt, '').env,
    checks,
    finalChecks: isLastToLand ? checksOfResult(job, run) : undefined,
    mayLeaveChecks:
      isQueueQuicker &&
      isLikelyToPass &&
      !step.policy.verify &&
      !commit.hooks &&
      settings.mutants === 0,
    soleChecks: (step.policy.ownChecks ?? []).filter(isSole),
    // If agents change tests, the old tree's result is of no use, and would be a third run.
    checksOldTree:
      settings.baseline &&
      wantsEvidence(step.policy) &&
      checks.length > 0 &&
      !state.old &&
      run.hasChangedTests === false,
    mayReturnMutants:
      !state.hasReturnedMutants &&
      !state.review &&
      attempt < (settings.maxIterations ?? Number.POSITIVE_INFINITY),
    wereChecksPassing: wereChecksPassing(run, state),
    settings,
    past: { work, results, verdict, history, progress, touched, concerns, evidence, frozenEdits },
    baseline: (run.baseline ?? []).filter(({ command }) => state.checks.includes(command)),
    takesBaseline:
      job.settings.baseline && step.policy.waitsForBaseline && lacksBaseline(run, checks),
    denials: run.denied?.denials ?? [],
    base,
    old: worktree
      ? { base }
      : { base: state.old?.checkpoint, since: state.old && Date.parse(state.old.at) },
    dependencies: run.steps
      .filter(({ id }) => needed.has(id))
      .slice(-MAX_DEPENDENCIES)
      .map((it) => ({ name: nameOf(it), summary: it.work?.summary, files: it.touched ?? [] })),
    merge: describeMerge(run, step),
    protection: { agreed, violations, byproducts, uncheckedSteps },
    resume: resumeOf(state),
  };
}

/** Whether the step began from another's proven work, on which the shared checks have passed. */
function wereChecksPassing({ steps }: RunState, { level, begunAt }: StepState): boolean {
  // A step that was done before may have been reopened for a failure.
  return (
    !level && steps.some(({ doneAt }) => doneAt !== undefined && (!begunAt || doneAt <= begunAt))
  );
}

function describeMerge({ worktrees, steps }: RunState, { key }: Step): AttemptSpec['merge'] {
  const { mergedWith = [], conflicts = [], messages = [] } = worktrees[key] ?? {};
  if (mergedWith.length + conflicts.length === 0) return undefined;
  const others = steps.filter((step) => mergedWith.includes(step.key)).map(nameOf);
  return { others, conflicts, messages };
}

function resumeOf(state: StepState): AttemptSpec['resume'] {
  const { stage, checkpoint, work, review, results, isCommand } = state;
  const { costUsd = isCommand ? 0 : null, usage } = state.openCall ?? {};
  if (stage === 'agent')
    return {
      stage,
      checkpoint,
      spending: { costUsd, usage, isLowerBound: usage && true },
      caller: state.worker,
    };
  if (!stage || !work) return undefined;
  // A review without an answer can only come from this start, so only this start's check results are reused.
  return { stage: 'proof', work, review, checks: review && !review.answer ? results : [] };
}
