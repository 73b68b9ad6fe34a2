import { inRounds } from '@ci/backlog/internal';
import { type PlanRequest, resolvePlan, withPlanDefaults } from '../sources/plan/resolve-plan.js';
import {
  ownAgentsOf,
  type Preview,
  type PreviewRequest,
  type PreviewStep,
  previewStart,
  visibleAmong,
} from './preview.js';

/** What a plan's run would do. */
export interface PlanPreview
  extends Preview<
    PreviewStep & {
      label: string;
      status: 'pending' | 'completed' | 'skipped';
      skipReason?: string;
    }
  > {
  name: string;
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

/** Says what {@link runPlan} would do. It writes nothing, and needs no agent. */
export async function previewPlan(
  given: PlanRequest & Pick<PreviewRequest, 'env'>,
): Promise<PlanPreview> {
  const request = await withPlanDefaults(given);
  const plan = await resolvePlan(request);
  const { name, source, steps, settings, progressFile } = plan;
  const roundsAt = (parallel: number): unknown[][] =>
    inRounds(steps, parallel, ({ status }) => status !== 'pending');
  return {
    steps: steps.map(({ id, label, title, dependsOn, checks, status, skipReason, policy }) => ({
      id,
      label,
      title,
      dependsOn,
      checks: visibleAmong(checks, settings),
      agents: ownAgentsOf(policy.agents, settings),
      status,
      skipReason,
    })),
    ...(await previewStart({ ...request, name }, plan, steps, {
      ownFiles: [progressFile],
      sourceFiles: plan.sourceFiles,
    })),
    name,
    file: source.file,
    format: plan.plan.format,
    pace: { parallel: settings.parallel, rounds: roundsAt(settings.parallel).length },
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
