import type { AgentRef, Step } from '@ci/schema/internal';
import {
  describeProgress,
  isSettled,
  nameOf,
  protectionOf,
  type RunState,
  type StepState,
  searchOf,
} from '@ci/status/internal';
import type { AttemptSpec } from '../model/attempt.js';
import { checksOf, checksOfResult, commandOf, lacksBaseline, namesStep } from '../model/check.js';
import { stateOf } from '../model/event-log.js';
import type { Job } from '../model/job.js';
import { isTry, wantsEvidence } from '../model/proof.js';

const MAX_DEPENDENCIES = 30;

/**
 * Builds the input of the step's open attempt, or of its next one. `isMoved` says that its work has just been moved
 * to the branch, and has not been tried there. Pure.
 */
export function specOf(
  job: Job,
  run: RunState,
  step: Step,
  { agent, isMoved }: { agent: AgentRef; isMoved?: boolean },
): AttemptSpec {
  const state = stateOf(run, step);
  const { work, results, verdict, history, progress, touched, concerns, stage } = state;
  const { evidence, frozenEdits, gateFindings } = state;
  const attempt = state.attempts + (stage && stage !== 'agent' ? 0 : 1);
  const worktree = run.worktrees[step.key];
  const { agreed, violations, byproducts, uncheckedSteps } = protectionOf(run, step);
  const { hiddenChecks: _hidden, queue: _queue, remote: _remote, ...settings } = job.settings;
  const checks = checksOf(job, run, step, attempt);
  const beneath = new Set(worktree?.ahead?.of);
  const unproven = run.steps.filter((it) => beneath.has(it.key) && !isSettled(it));
  const others = run.steps.filter((it) => it !== state && !isSettled(it) && !beneath.has(it.key));
  const isCurrent =
    worktree !== undefined && (beneath.size > 0 || worktree.base === run.branch?.tip);
  const isLastToLand = isCurrent && others.length === 0;
  const open = new Set([step.id, ...others.map(({ id }) => id)]);
  const isAlone = isCurrent && others.every((it) => it.dependsOn.some((id) => open.has(id)));

  const needed = new Set(
    step.added
      ? run.steps.flatMap((it) => (it.status === 'completed' ? it.id : []))
      : step.dependsOn,
  );
  const base =
    worktree?.incoming?.tree ?? worktree?.base ?? state.landed?.parent ?? state.firstCheckpoint;

  return {
    step,
    attempt,
    agent,
    wasRejected: (state.rejections ?? 0) > 0,
    env: commandOf(job, step, attempt, '').env,
    checks,
    finalChecks: isLastToLand ? checksOfResult(job, run) : undefined,
    mayLeaveChecks:
      worktree !== undefined &&
      !isLastToLand &&
      mayLeaveChecks(job, {
        step,
        isAlone,
        isLikelyToPass: (!stage || isMoved === true) && results.every(({ passed }) => passed),
      }),
    // The cross runs take two of the check jobs.
    mayLeaveEvidence: !job.settings.queue && job.settings.checkJobs > 2,
    ...planEvidence(job, run, step, attempt),
    settings,
    past: {
      work,
      results,
      verdict,
      history,
      progress,
      touched,
      concerns,
      evidence,
      frozenEdits,
      gateFindings,
    },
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
    unproven: unproven.map(nameOf),
    search: isTry(step.policy) ? describeSearch(run) : undefined,
    merge: describeMerge(run, step),
    protection: { agreed, violations, byproducts, uncheckedSteps },
    resume: resumeOf(state),
  };
}

/**
 * Whether an attempt may leave its checks to the landing queue. That is quicker in a parallel run, where the
 * merge must usually be checked anyway, and in a run with a setup, which the queue may reuse.
 */
function mayLeaveChecks(
  { settings }: Job,
  { step, isAlone, isLikelyToPass }: { step: Step; isAlone: boolean; isLikelyToPass: boolean },
): boolean {
  const { parallel, ahead, setup, commit, mutants } = settings;
  const isQueueQuicker = ((parallel > 1 || ahead) && !isAlone) || setup !== '';

  const needsOwnProof =
    step.policy.verify ||
    isTry(step.policy) ||
    commit.hooks ||
    (mutants > 0 && wantsEvidence(step.policy));
  return isQueueQuicker && isLikelyToPass && !needsOwnProof;
}

function planEvidence(
  { settings, steps }: Job,
  run: RunState,
  step: Step,
  attempt: number,
): Pick<
  AttemptSpec,
  | 'soleChecks'
  | 'checksOldTree'
  | 'mayReturnMutants'
  | 'wereChecksPassing'
  | 'mayFreezeTests'
  | 'isOldConflicted'
> {
  const { old, level, begunAt, review, returnedAttempt, toMerge } = stateOf(run, step);
  const { baseline, maxIterations = Number.POSITIVE_INFINITY } = settings;
  const { worktrees } = run;
  const isSole = (command: string): boolean =>
    namesStep({ command }) ||
    steps.every((it) => it.id === step.id || !it.checks.includes(command));
  // A proof on unproven work counts only if that work then passes as it is.
  const followsProof =
    worktrees[step.key]?.ahead !== undefined ||
    run.steps.some(({ doneAt }) => doneAt && (!begunAt || doneAt <= begunAt));
  // A step that was done before may have been reopened for a failure.
  const wereChecksPassing = followsProof && !level && !toMerge;
  const isOldConflicted = worktrees[step.key]?.incoming?.hasConflicts;
  return {
    soleChecks: (step.policy.ownChecks ?? []).filter(isSole),
    // If agents change tests, checking the old tree is an extra run that the cross runs cannot use.
    checksOldTree:
      baseline &&
      !old &&
      step.checks.length > 0 &&
      wantsEvidence(step.policy) &&
      run.hasChangedTests === false,
    mayReturnMutants: !returnedAttempt && !review && attempt < maxIterations,
    wereChecksPassing,
    mayFreezeTests: settings.freezesFailingTests && !wereChecksPassing && !isOldConflicted,
    isOldConflicted,
  };
}

function describeSearch(run: RunState): AttemptSpec['search'] {
  const search = searchOf(run);
  return (
    search && {
      standing: describeProgress(search),
      isNoisy: search.hasVaried,
      tries: search.tries,
      failure: search.measurement?.failure?.output,
    }
  );
}

function describeMerge({ worktrees, steps }: RunState, { key }: Step): AttemptSpec['merge'] {
  const { mergedWith = [], conflicts = [], messages = [] } = worktrees[key] ?? {};
  const incoming = steps.find((step) => step.key === key)?.toMerge?.name;
  if (!incoming && mergedWith.length + conflicts.length === 0) return undefined;
  const others = steps.filter((step) => mergedWith.includes(step.key)).map(nameOf);
  return { incoming, others, conflicts, messages };
}

function resumeOf(state: StepState): AttemptSpec['resume'] {
  const { stage, checkpoint, work, review, results, isCommand } = state;
  const { costUsd = isCommand ? 0 : null, usage, finishedWith } = state.openCall ?? {};
  if (stage === 'agent')
    return {
      stage,
      checkpoint,
      since: Date.parse(state.startedAt ?? '') || 0,
      finishedWith,
      spending: {
        costUsd,
        usage,
        isLowerBound: finishedWith === undefined ? usage && true : undefined,
      },
      caller: state.worker,
    };
  if (!stage || !work) return undefined;
  // A review without an answer can only come from this start, so only this start's check results are reused.
  return { stage: 'proof', work, review, checks: review && !review.answer ? results : [] };
}
