import { listSome } from '@ci/schema/internal';
import { nameOf } from '@ci/status/internal';
import type { Step } from '../engine/job.js';
import type { Run } from '../engine/run.js';
import { withFullStop } from './render.js';

/** About 25,000 tokens. */
const LONGEST_CONTEXT = 100_000;
const MOST_DEPENDENCIES = 30;
const MOST_FILES = 10;

/** What a phase's agent and reviewer are told of the plan around it. */
export function planView({ job, state, settings }: Run, { context = '', dependsOn }: Step): object {
  const dependencies = state.steps
    .filter(({ id }) => dependsOn.includes(id))
    .slice(-MOST_DEPENDENCIES);
  return {
    planFile: job.source.kind === 'plan' && job.source.file,
    context: context.slice(0, LONGEST_CONTEXT),
    isContextCut: context.length > LONGEST_CONTEXT,
    isParallel: settings.parallel > 1,
    dependencies: dependencies.map((step) => ({
      name: nameOf(step),
      summary: withFullStop(step.report?.summary),
      files: listSome(step.touched ?? [], MOST_FILES),
    })),
  };
}
