import { reachOf } from '../engine/reach.js';
import type { Run } from '../engine/run.js';
import type { Exhibit, TrackedStep } from '../engine/site.js';
import { MOST_PATCH_BYTES } from '../prompts/review-prompt.js';

/** All that a step's attempts have changed, from its checkpoints. */
export async function exhibit(run: Run, step: TrackedStep): Promise<Exhibit> {
  const { checkpoints } = step;
  const state = run.stateOf(step);
  const onBranch = run.state.worktrees[step.key]?.base ?? state.landed?.parent;
  const baseline = onBranch ?? state.firstCheckpoint;
  const span = {
    from: await checkpoints.orOpening(baseline),
    to: await checkpoints.take(`Before the review of attempt ${state.attempts}`),
    paths: state.touched,
  };
  return {
    files: (await checkpoints.changes(span)).map(({ path }) => path),
    patch: await checkpoints.patch(span, MOST_PATCH_BYTES),
    hasBaseline: span.from === baseline,
    reach: reachOf(run, step),
  };
}
