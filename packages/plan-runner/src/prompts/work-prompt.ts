import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Breach, isCrash, listSome, shellJoin } from '@ci/schema';
import { describeEnding, type StepState } from '@ci/status';
import type { Step } from '../engine/job.js';
import type { Run } from '../engine/run.js';
import { originalOf } from '../terms/originals.js';
import { fenced, render } from './render.js';
import template from './work.md';

const MOST_BREACHES = 20;

/** All that a fresh agent is told. The words are in `work.md`. */
export function workPrompt(run: Run, step: Step): string {
  const state = run.stateOf(step);
  const { root, settings, workspace } = run;
  const failures = describeFailures(run, state);
  const { completed, total } = state.progress ?? {};
  return render(template, {
    attempt: state.attempts + 1,
    root,
    task: step.task,
    notes: run.steering.notes(),
    history: state.history.map((past) => ({
      ...past,
      summary: past.summary.replace(/(?<=[^.!?\u2026])$/, '.') || 'No summary.',
      files: listSome(past.files, past.files.length, past.fileCount) || 'no project file',
    })),
    ...failures,
    somethingFailed: Object.values(failures).flat().some(Boolean),
    loop: settings.mode === 'loop',
    progress: total !== undefined && `${completed} of ${total}`,
    todoFile: workspace.getTodoPath(),
    workingDir: workspace.getWorkingDir(),
    statusFile: step.statusFile,
    checks: step.checks,
    protect: settings.protect,
    verify: settings.verify,
    proofs: step.checks.length > 0 || settings.protect.length > 0 || settings.verify,
  });
}

function describeFailures(run: Run, { report, results, verdict }: StepState): object {
  const ending = report?.ending;
  const finished = ending?.kind === 'finished';
  return {
    crash: ending && isCrash(ending) && `${describeEnding(ending)}.`,
    claimProblem: report?.claimProblem,
    noClaim: finished && !report?.claim && !report?.claimProblem,
    breaches: run.state.breaches
      .filter(({ kind }) => kind === 'file')
      .slice(0, MOST_BREACHES)
      .map((breach) => ({ ...breach, remedy: remedyFor(run, breach) })),
    failedChecks: results
      .filter(({ passed }) => !passed)
      .map((result) => ({ ...result, output: fenced(result.output) })),
    review: verdict?.verdict === 'fail' && verdict,
    denials: report?.denials,
    blockers: report?.claim?.blockers,
  };
}

function remedyFor(run: Run, { name, change }: Breach): string | undefined {
  const file = join(run.root, name);
  if (change === 'added') return shellJoin(['rm', file]);
  const original = originalOf(run.workspace, name);
  if (!existsSync(original)) return undefined;
  // A copy onto a file would keep that file's mode.
  return `${shellJoin(['rm', '-f', file])} && ${shellJoin(['cp', original, file])}`;
}
