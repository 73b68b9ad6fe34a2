import { listSome } from '@ci/schema/internal';
import type { Run } from '../engine/run.js';
import type { Exhibit, PlacedStep } from '../engine/site.js';
import { planView } from './plan-view.js';
import { fenced, render } from './render.js';
import template from './review.md';

/** About 30,000 tokens. The reviewer can read the rest from the files. */
export const MOST_PATCH_BYTES = 120_000;
const MOST_FILES = 200;

/** All that a reviewer is told. The words are in `review.md`. */
export function reviewPrompt(
  run: Run,
  step: PlacedStep,
  { files, patch, hasBaseline }: Exhibit,
): string {
  const state = run.stateOf(step);
  return render(template, {
    ...(step.label ? planView(run, step) : {}),
    root: step.root,
    task: step.task,
    notes: run.steering.notes(),
    summary: state.report?.summary || 'It gave no summary.',
    todoFile: run.job.source.kind !== 'pipeline' && step.todoFile,
    checks: run.checksOf(step),
    earlier: state.verdict?.verdict === 'fail' && state.verdict,
    hasBaseline,
    files: listSome(files, MOST_FILES),
    patch: fenced(patch.text, 'diff'),
    cut: patch.cut,
    [run.settings.verification.depth]: true,
  });
}
