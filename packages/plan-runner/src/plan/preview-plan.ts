import { inRounds } from '../engine/graph.js';
import { type Preview, type PreviewRequest, previewStart } from '../start/preview.js';
import type { PhaseStep } from './compile-phases.js';
import { type PlanRequest, resolvePlan } from './resolve-plan.js';

export interface PlanPreview
  extends Preview<Pick<PhaseStep, 'id' | 'label' | 'title' | 'dependsOn' | 'checks' | 'status'>> {
  name: string;
  file: string;
  /** As it would run, and with the fewest at once that is quickest. */
  pace: Pace;
  quickest: Pace;
}

/** How many rounds the pending phases take, if each is as long as the next. */
export interface Pace {
  parallel: number;
  rounds: number;
}

/** Says what {@link runPlan} would do. It writes nothing, and needs no agent. */
export async function previewPlan(
  request: PlanRequest & Pick<PreviewRequest, 'env'>,
): Promise<PlanPreview> {
  const plan = await resolvePlan(request);
  const { name, source, steps, settings, progressFile } = plan;
  const paceAt = (parallel: number): Pace => ({
    parallel,
    rounds: inRounds(steps, parallel, ({ status }) => status !== 'pending').length,
  });
  return {
    steps: steps.map(({ id, label, title, dependsOn, checks, status }) => ({
      id,
      label,
      title,
      dependsOn,
      checks,
      status,
    })),
    ...(await previewStart({ ...request, name }, plan, { source, ownFiles: [progressFile] })),
    name,
    file: source.file,
    pace: paceAt(settings.parallel),
    quickest: findQuickest(paceAt, steps.length),
  };
}

function findQuickest(paceAt: (parallel: number) => Pace, most: number): Pace {
  let quickest = paceAt(most);
  for (let least = 1; least < quickest.parallel; ) {
    const middle = paceAt((least + quickest.parallel) >>> 1);
    if (middle.rounds <= quickest.rounds) quickest = middle;
    else least = middle.parallel + 1;
  }
  return quickest;
}
