import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Breach, isCrash, listSome, shellJoin } from '@ci/schema/internal';
import { breachesOf, describeEnding, nameOf, type StepState } from '@ci/status/internal';
import type { Run } from '../engine/run.js';
import type { TrackedStep } from '../engine/site.js';
import { ownVersionsDir } from '../sites/conflicts.js';
import { originalOf } from '../terms/originals.js';
import phase from './phase.md';
import { planView } from './plan-view.js';
import proof from './proof.md';
import { fenced, render, withFullStop } from './render.js';
import soFar from './so-far.md';
import goal from './work.md';

const MOST_BREACHES = 20;
const MOST_CONFLICTS = 50;

const WORDS = {
  goal: { subject: 'goal', ends: 'run', unit: 'iteration', Unit: 'Iteration' },
  phase: { subject: 'phase', ends: 'phase', unit: 'attempt', Unit: 'Attempt' },
};

/** All that a fresh agent is told. The words are in `work.md` for a goal, and `phase.md` for a phase. */
export function workPrompt(run: Run, step: TrackedStep): string {
  const state = run.stateOf(step);
  const { settings } = run;
  const checks = run.checksOf(step);
  const failures = describeFailures(run, step, state);
  const { completed, total } = state.progress ?? {};
  const view = {
    ...(step.label ? { ...WORDS.phase, ...planView(run, step) } : WORDS.goal),
    attempt: state.attempts + 1,
    root: step.root,
    branch: settings.branch,
    task: step.task,
    notes: run.steering.notes(),
    merge: describeMerge(run, step),
    history: state.history.map((past) => ({
      ...past,
      summary: withFullStop(past.summary) || 'No summary.',
      files: listSome(past.files, past.files.length, past.fileCount) || 'no project file',
    })),
    ...failures,
    somethingFailed: Object.values(failures).flat().some(Boolean),
    loop: settings.mode === 'loop',
    progress: total !== undefined && `${completed} of ${total}`,
    todoFile: step.todoFile,
    workingDir: step.workingDir,
    statusFile: step.statusFile,
    checks,
    protect: settings.protect,
    verify: settings.verify,
    proofs: checks.length > 0 || settings.protect.length > 0 || settings.verify,
  };
  return render(step.label ? phase : goal, view, { soFar, proof });
}

function describeMerge({ state }: Run, placed: TrackedStep): object | undefined {
  const { mergedWith = [], conflicts = [], messages = [] } = state.worktrees[placed.key] ?? {};
  if (mergedWith.length + conflicts.length === 0) return undefined;
  const names = state.steps.filter((step) => mergedWith.includes(step.key)).map(nameOf);
  return {
    others: listSome(names, 10) || 'other commits',
    ownVersions: ownVersionsDir(placed),
    conflicts: conflicts.slice(0, MOST_CONFLICTS),
    messages: messages.slice(0, MOST_CONFLICTS),
  };
}

function describeFailures(
  run: Run,
  step: TrackedStep,
  { report, results, verdict }: StepState,
): object {
  const ending = report?.ending;
  const finished = ending?.kind === 'finished';
  return {
    crash: ending && isCrash(ending) && `${describeEnding(ending)}.`,
    claimProblem: report?.claimProblem,
    noClaim: finished && !report?.claim && !report?.claimProblem,
    breaches: breachesOf(run.state, step)
      .filter(({ kind }) => kind === 'file')
      .slice(0, MOST_BREACHES)
      .map((breach) => ({ ...breach, remedy: remedyFor(step, breach) })),
    failedChecks: results
      .slice(0, run.checksOf(step).length)
      .filter(({ passed }) => !passed)
      .map((result) => ({ ...result, output: result.output && fenced(result.output) })),
    review: verdict?.verdict === 'fail' && verdict,
    denials: report?.denials,
    blockers: report?.claim?.blockers,
  };
}

function remedyFor({ root, guard }: TrackedStep, { name, change }: Breach): string | undefined {
  const file = join(root, name);
  if (change === 'added') return shellJoin(['rm', file]);
  const original = originalOf(guard.originalsDir, name);
  if (!existsSync(original)) return undefined;
  // A copy onto a file would keep that file's mode.
  return `${shellJoin(['rm', '-f', file])} && ${shellJoin(['cp', original, file])}`;
}
