import { type Conclusion, type Denial, listSome, plural, shellJoin } from '@ci/schema/internal';
import type { Candidate } from '../model/attempt.js';
import type { StepPolicy } from '../model/step.js';

export interface Obstacles {
  blockers: string[];
  denials: Denial[];
}

/** Says that attempts have done no work, though nothing stood in their way. */
export function explainStall(
  { checks }: Candidate,
  { words }: StepPolicy,
  idle: number,
  shortfall: string,
): Conclusion {
  const isCheckMissing = checks.some(({ exitCode }) => exitCode === 127);
  return {
    outcome: 'stalled',
    reason: `No work was done in ${plural(idle, words.attempt)} in a row: ${shortfall}`,
    hint: isCheckMissing
      ? 'A check names a program that is not found. Install that, or correct the check.'
      : `The log shows what the agent tried. Sharpen ${words.task} or give it a hint with "tell", then run it again.`,
  };
}

export function explainStrandedWork(files: string[]): Conclusion {
  return {
    outcome: 'blocked',
    reason: `The agent changed ${listSome(files, 5)} in a submodule, which a commit on the run's branch cannot hold`,
    hint: 'Its worktree is kept. Commit and push in the submodule there, or undo those changes, and run it again. A run in place can work in submodules.',
  };
}

/** Says what the agent needs from a person, if anything has stood in its way. */
export function explainObstacles(
  { blockers, denials }: Obstacles,
  allowed: string[],
  name: string,
): Conclusion | undefined {
  if (blockers.length + denials.length === 0) return undefined;
  const blocked = (needs: string[], hint: string): Conclusion => ({
    outcome: 'blocked',
    reason: `The agent needs a person: ${[...blockers, ...needs].join('; ')}`,
    hint,
  });
  if (denials.length === 0)
    return blocked(
      [],
      `See to it, or answer with: claude-iterate tell ${name} "…". Then run it again.`,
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
