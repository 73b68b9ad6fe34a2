import type { RunState } from '@ci/status/internal';
import type { ProtectedSettings } from '../../model/job.js';
import { titleKey } from './parse/headings.js';
import type { Plan } from './parse/parse-plan.js';
import type { ResolvedPlan } from './resolve-plan.js';

/** A plan protects its config, its phases and their checks. It does not protect their prose. */
export function protectedPlanSettings(
  config: ProtectedSettings,
  { source, readPlan }: ResolvedPlan,
): ProtectedSettings {
  return {
    ...config,
    read: async (state) => ({
      ...(await config.read(state)),
      ...settingsOf(readPlan(), source.file, state),
    }),
  };
}

function settingsOf(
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
