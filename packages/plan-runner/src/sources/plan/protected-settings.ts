import { IterateError } from '@ci/schema';
import type { RunState } from '@ci/status/internal';
import type { ProtectedSettings } from '../../model/job.js';
import { titleKey } from './parse/ids.js';
import type { Plan } from './parse/parse-plan.js';

/** A plan protects its config, its phases and their checks. It does not protect their prose. */
export function protectedPlanSettings(
  config: ProtectedSettings,
  file: string,
  readPlan: () => Plan,
): ProtectedSettings {
  return {
    ...config,
    read: async (state) => ({
      ...(await config.read(state)),
      ...settingsOf(readPlan(), file, state),
    }),
    readTicked() {
      try {
        return readPlan().phases.flatMap(({ id, mark }) => (mark?.isImplied ? id : []));
      } catch (error) {
        // A plan that cannot be read is a violation already.
        if (error instanceof IterateError) return [];
        throw error;
      }
    },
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
  const ofPhases = phases.map((phase, index): [string, string] => {
    const isMarked = phase.mark && !phase.mark.isImplied && !mayBeMarked.has(phase.id);
    const mark = isMarked ? 'marked done, ' : '';
    // What `--independent` changes is no change to the file.
    const previous = phases.slice(Math.max(0, index - 1), index).map(({ id }) => id);
    const needed = phase.hasStatedDependencies ? phase.dependsOn : previous;
    const after = needed.length > 0 ? ` after ${needed.join(', ')}` : '';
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
