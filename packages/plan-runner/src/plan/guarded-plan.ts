import type { RunState } from '@ci/status/internal';
import type { GuardedSettings } from '../engine/job.js';
import { titleKey } from './parse/headings.js';
import type { Plan } from './parse/parse-plan.js';
import type { ResolvedPlan } from './resolve-plan.js';

/** A plan's terms are its config, its phases and their checks. Their prose is not among them. */
export function guardedPlan(
  config: GuardedSettings,
  { source, readPlan }: ResolvedPlan,
): GuardedSettings {
  return {
    ...config,
    read: async (state) => ({
      ...(await config.read(state)),
      ...termsOf(readPlan(), source.file, state),
    }),
  };
}

function termsOf(
  { phases, checks }: Plan,
  file: string,
  { steps }: RunState,
): Record<string, string> {
  // To mark a phase that is done, as agents like to, gains nothing.
  const mayBeMarked = new Set(
    steps.filter((step) => step.isMarkedDone || step.status === 'completed').map(({ id }) => id),
  );
  const ofPhases = phases.map((phase): [string, string] => {
    const mark = phase.isMarkedDone && !mayBeMarked.has(phase.id) ? 'marked done, ' : '';
    const after = phase.dependsOn.length > 0 ? ` after ${phase.dependsOn.join(', ')}` : '';
    return [
      `${phase.label} of ${file}`,
      `'${titleKey(phase.title)}', ${mark}checks ${JSON.stringify(phase.checks)}${after}`,
    ];
  });
  return {
    [`'Validation Commands' in ${file}`]: JSON.stringify(checks),
    ...Object.fromEntries(ofPhases),
  };
}
