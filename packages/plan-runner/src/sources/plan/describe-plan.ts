import { inRounds } from '@ci/backlog/internal';
import type { Preview, PreviewStep } from '../../model/preview.js';
import type { PhaseStep } from './compile-phases.js';

/** What a plan's run would do. */
export interface PlanPreview
  extends Preview<
    PreviewStep & {
      label: string;
      status: 'pending' | 'completed' | 'skipped';
      skipReason?: string;
    }
  > {
  kind: 'plan';
  file: string;
  /** The name of the format that the file was read as. */
  format?: string;
  /** `pace` is for the current `--parallel`, and `quickest` for the lowest one that takes the fewest rounds. */
  pace: Pace;
  quickest: Pace;
}

/** How many rounds the pending phases take, if all phases take equally long. */
interface Pace {
  parallel: number;
  rounds: number;
}

export function describePlan(
  common: Preview,
  {
    steps,
    parallel,
    ...plan
  }: { file: string; format: string; steps: PhaseStep[]; parallel: number },
): PlanPreview {
  const roundsAt = (atOnce: number): unknown[][] =>
    inRounds(steps, atOnce, ({ status }) => status !== 'pending');
  return {
    ...common,
    ...plan,
    kind: 'plan',
    steps: steps.map(({ label, status, skipReason }, at) => ({
      ...(common.steps[at] as PreviewStep),
      label,
      status,
      skipReason,
    })),
    pace: { parallel, rounds: roundsAt(parallel).length },
    quickest: findQuickest(roundsAt),
  };
}

function findQuickest(roundsAt: (parallel: number) => unknown[][]): Pace {
  const unbounded = roundsAt(Number.POSITIVE_INFINITY);
  const rounds = unbounded.length;
  let least = Math.ceil(unbounded.flat().length / rounds) || 1;
  let parallel = Math.max(1, ...unbounded.map((round) => round.length));
  while (least < parallel) {
    const middle = (least + parallel) >>> 1;
    if (roundsAt(middle).length <= rounds) parallel = middle;
    else least = middle + 1;
  }
  return { parallel, rounds };
}
