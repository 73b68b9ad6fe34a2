import { listSome } from '@ci/schema';
import type { Run } from '../engine/run.js';
import type { PlacedStep } from '../engine/site.js';
import { planView } from './plan-view.js';
import { fenced, render } from './render.js';
import template from './review.md';

/** About 30,000 tokens. The reviewer can read the rest from the files. */
const MOST_PATCH_BYTES = 120_000;
const MOST_FILES = 200;

/** All that a reviewer is told. The words are in `review.md`. */
export async function reviewPrompt(run: Run, step: PlacedStep): Promise<string> {
  const { checkpoints } = step;
  const state = run.stateOf(step);
  const onBranch = run.state.worktrees[step.key]?.base ?? state.landed?.parent;
  const baseline = onBranch ?? state.firstCheckpoint;
  const span = {
    from: await checkpoints.orOpening(baseline),
    to: await checkpoints.take(`Before the review of attempt ${state.attempts}`),
    paths: state.touched,
  };
  const files = (await checkpoints.changes(span)).map(({ path }) => path);
  const patch = await checkpoints.patch(span, MOST_PATCH_BYTES);
  return render(template, {
    ...(step.label ? planView(run, step) : {}),
    root: step.root,
    task: step.task,
    notes: run.steering.notes(),
    summary: state.report?.summary || 'It gave no summary.',
    todoFile: step.todoFile,
    checks: run.checksOf(step),
    earlier: state.verdict?.verdict === 'fail' && state.verdict,
    hasBaseline: span.from === baseline,
    files: listSome(files, MOST_FILES),
    patch: fenced(patch.text, 'diff'),
    cut: patch.cut,
    [run.settings.verification.depth]: true,
  });
}
