import type { Conclusion } from '@ci/schema';

/**
 * The conclusion for a step whose work passes a check that then fails because of the runner's tick
 * in the plan.
 */
export function explainBrokenByTick(command: string, planPath: string): Conclusion {
  return {
    outcome: 'blocked',
    reason: `The check \`${command}\` passes on the work, and fails once ${planPath} is ticked`,
    hint: 'Have the check pass over that file.',
    needs: { tick: false },
  };
}
