import { type Phase, type Plan, parsePlan } from '@ci/backlog';
import { matchPhases, titleKey } from '@ci/backlog/internal';
import { decodeText } from '@ci/files';
import { IterateError } from '@ci/schema';
import type { Step } from '@ci/schema/internal';
import type { RunState } from '@ci/status/internal';
import type { ProtectedSource } from '../../model/compiled.js';

/** A plan protects its phases and their checks. It does not protect their prose. */
export function protectedPhases(file: string, readPlan: () => Plan): ProtectedSource {
  return {
    read: (state) => settingsOf(readPlan(), file, state),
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

/**
 * Whether an edit to the plan drops a phase or a check, or marks another step's phase. On a branch
 * an agent edits a copy of the plan, and once that is merged, a later start could not tell the edit
 * from the user's.
 */
export function weakensPlan(
  before: Buffer,
  after: Buffer,
  step: Step,
  { file, reading }: { file: string; reading: Phase[] },
): boolean {
  const [was, is] = [before, after].map((content) => {
    try {
      return parsePlan(decodeText(content, file), file, { independent: true, reading });
    } catch (error) {
      // An unreadable plan is harmless here, because no start takes it for a finished one.
      if (error instanceof IterateError) return undefined;
      throw error;
    }
  });
  if (!was || !is) return false;
  const own = matchPhases([step], was.phases).get(step);
  const matches = matchPhases(was.phases, is.phases);
  const lacks = (checks: string[], wanted: string[]): boolean =>
    wanted.some((it) => !checks.includes(it));
  return (
    lacks(is.checks, was.checks) ||
    was.phases.some((phase) => {
      const now = matches.get(phase);
      if (phase.mark) return false;
      return !now || lacks(now.checks, phase.checks) || (phase !== own && now.mark !== undefined);
    })
  );
}

function settingsOf(
  { phases, checks }: Plan,
  file: string,
  { steps }: RunState,
): Record<string, string> {
  // Agents like to mark a phase that is already done. That gains them nothing, so it is allowed.
  const mayBeMarked = new Set(
    steps.filter((step) => step.isMarkedDone || step.status === 'completed').map(({ id }) => id),
  );
  const ofPhases = phases.map((phase, index): [string, string] => {
    const isMarked = phase.mark && !phase.mark.isImplied && !mayBeMarked.has(phase.id);
    const mark = isMarked ? 'marked done, ' : '';
    // The implied order is used even with `--independent`, so that the flag does not look like an
    // edit to the file.
    const previous = phases.slice(Math.max(0, index - 1), index).map(({ id }) => id);
    const needed = phase.hasStatedDependencies ? phase.dependsOn : previous;
    const after = needed.length > 0 ? ` after ${needed.join(', ')}` : '';
    const agent = phase.agent ? `, by ${phase.agent.value}` : '';
    return [
      `${phase.label} of ${file}`,
      `'${titleKey(phase.title)}', ${mark}checks ${JSON.stringify(phase.checks)}${after}${agent}`,
    ];
  });
  return {
    [`'Validation Commands' in ${file}`]: JSON.stringify(checks),
    ...Object.fromEntries(ofPhases),
  };
}
