import { type Conclusion, listSome, plural, shellJoin } from '@ci/schema/internal';
import type { StepState } from '@ci/status/internal';

/** Why no work is being done: `blocked` if something stood in the agent's way, else `stalled`. */
export function explainStagnation(
  { streaks, label, results }: StepState,
  shortfall: string,
  allowed: string[],
): Conclusion {
  const { blockers, denials, idle } = streaks;
  if (blockers.length + denials.length === 0) {
    const isCheckMissing = results.some(({ ended }) => ended === 'exit 127');
    return {
      outcome: 'stalled',
      reason: `No work was done in ${plural(idle, label ? 'attempt' : 'iteration')} in a row: ${shortfall}`,
      hint: isCheckMissing
        ? 'A check names a program that is not found. Install that, or correct the check.'
        : `The log shows what the agent tried. Sharpen ${label ? 'the phase' : 'INSTRUCTIONS.md'} or give it a hint with "tell", then run it again.`,
    };
  }
  const blocked = (needs: string[], hint: string): Conclusion => ({
    outcome: 'blocked',
    reason: `The agent needs a person: ${[...blockers, ...needs].join('; ')}`,
    hint,
  });
  if (denials.length === 0)
    return blocked(
      [],
      'See to it, or answer with: claude-iterate tell <name> "…". Then run it again.',
    );

  const permission = `permission for ${listSome(
    denials.map(({ call }) => call),
    3,
  )}`;
  const missing = [...new Set(denials.flatMap(({ rules }) => rules))].filter(
    (rule) => !allowed.includes(rule),
  );
  if (missing.length === 0) {
    return blocked(
      [permission],
      'Claude Code denies this in spite of the --allow rule, as it does for writes under .claude or outside the project. Do that part yourself, then run it again.',
    );
  }
  const flags = shellJoin(missing.flatMap((rule) => ['--allow', rule]));
  return {
    ...blocked(
      [`${permission} (${flags})`],
      'If you trust those calls, allow them and run it again.',
    ),
    needs: { allow: [...allowed, ...missing] },
  };
}
