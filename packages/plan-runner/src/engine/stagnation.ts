import { type Conclusion, clip, type Denial, listSome, plural, shellJoin } from '@ci/schema';
import type { StepPolicy } from '@ci/schema/internal';
import { narrowRules, suggestRules } from '@ci/status/internal';
import type { Candidate } from '../model/attempt.js';
import { adviseOnLacking } from '../model/proof.js';
import type { Settings } from '../model/settings.js';

export interface Obstacles {
  blockers: string[];
  denials: Denial[];
  /** The number of denials, if there were more than `denials` lists. */
  denialCount?: number;
}

/** The conclusion for attempts that did no work, although nothing blocked them. */
export function explainStall({ words }: StepPolicy, idle: number, shortfall: string): Conclusion {
  return {
    outcome: 'stalled',
    reason: `No work was done in ${plural(idle, words.attempt)} in a row: ${shortfall}`,
    hint: `The log shows what the agent tried. Sharpen ${words.task} or give it a hint with "tell", then run it again.`,
  };
}

export function explainRepeats(
  repeats: number,
  shortfall: string,
  { sandbox }: Pick<Settings, 'sandbox'>,
): Conclusion {
  const ofSandbox = sandbox
    ? ' If it needs more than the sandbox gives, use --allow-host or --no-sandbox.'
    : '';
  return {
    outcome: 'stalled',
    reason: `${plural(repeats, 'claim')} of completion in a row failed in the same way: ${shortfall}`,
    hint: `See whether the check can pass at all, or give the agent a hint with "tell".${ofSandbox}`,
  };
}

export function explainMissingCheck(
  { checks, stillMissing = [] }: Candidate,
  { branch, setup }: Pick<Settings, 'branch' | 'setup'>,
): Conclusion {
  const {
    command,
    ended,
    output = '',
    isHidden,
    missing,
  } = checks.find((it) => stillMissing.includes(it.command)) ?? {};
  if (missing === 'access')
    return {
      outcome: 'blocked',
      reason: `The check \`${command}\` needs ${/listen EPERM/.test(output) ? 'a Unix socket, which is not allowed in' : 'to write outside'} the sandbox`,
      hint: 'Have it write to the project or $TMPDIR, or run it again with --no-sandbox.',
      needs: { sandbox: false },
    };
  // A package manager prints the script before the shell says what it lacks.
  const lines = output.split('\n').filter((line) => line.trim() !== '');
  const said = lines.find((line) => line.includes('not found')) ?? lines[0];
  const remedy = !branch
    ? 'Or install what it runs.'
    : `If it needs something installed or built, which a new worktree lacks, ${setup ? 'add that to --setup' : 'give --setup, as in --setup "npm ci"'}.`;
  return {
    outcome: 'blocked',
    reason: `The check \`${command}\` cannot be found (${ended})${said ? `: ${clip(said, 200)}` : ''}`,
    hint: `Correct it with ${isHidden ? '--hidden-check' : '--check, or where it is set'}. ${remedy}`,
  };
}

export function explainStrandedWork(files: string[]): Conclusion {
  return {
    outcome: 'blocked',
    reason: `The agent changed ${listSome(files, 5)} in a submodule, which a commit on the run's branch cannot hold`,
    hint: 'Its worktree is kept. Commit and push in the submodule there, or undo those changes, and run it again. A run in place can work in submodules.',
  };
}

/** The conclusion that says what the agent needs from a person. Undefined if nothing blocked the agent. */
export function explainObstacles(
  { blockers, denials, denialCount }: Obstacles,
  { allow, sandbox, canSandbox }: Pick<Settings, 'allow' | 'sandbox'> & { canSandbox: boolean },
  name: string,
): Conclusion | undefined {
  if (blockers.length + denials.length === 0) return undefined;
  const blocked = (needs: string[], hint: string): Conclusion => ({
    outcome: 'blocked',
    reason: `The agent needs a person: ${[...blockers, ...needs].join('; ').replaceAll('.; ', '; ')}`,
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
    denialCount,
  )}`;
  const rules = suggestRules(denials, allow);
  const offersSandbox =
    canSandbox && !sandbox && denials.some(({ call }) => call.startsWith('Bash'));
  if (rules.length > 0) {
    const flags = shellJoin(rules.flatMap((rule) => ['--allow', rule]));
    const hint = `If you trust those calls, allow them and run it again.${offersSandbox ? ' With --sandbox, it may run any command, confined.' : ''}`;
    return {
      ...blocked([`${permission} (${flags})`], hint),
      needs: { allow: [...allow, ...rules] },
    };
  }
  if (offersSandbox && denials.some((it) => narrowRules(it).length === 0)) {
    const hint =
      'No narrow rule lets that through. With --sandbox, the agent may run any command, confined.';
    return { ...blocked([permission], hint), needs: { sandbox: true } };
  }
  return blocked(
    [permission],
    'No narrow rule lets that through, as with writes under .claude or outside the project. Do that part yourself, then run it again.',
  );
}

/** Adds the flags that would help work which the gate has stopped, or which lacks a secret in the sandbox. */
export function withSecretRemedies(
  conclusion: Conclusion,
  { gateFindings = [], checks, work }: Candidate,
): Conclusion {
  const lacks = [...new Set([work, ...checks].flatMap((it) => it.lacks ?? []))];
  const paths = [...new Set(gateFindings.map(({ path }) => path))].slice(0, 3);
  const flags = shellJoin(paths.flatMap((path) => ['--allow-land', path]));
  const hints = [
    lacks.length > 0 ? adviseOnLacking(lacks, 'The work') : conclusion.hint,
    flags && `If that is meant to be in the repository, add: ${flags}`,
  ];
  // No allow rule lifts what the sandbox withholds.
  const needs = lacks.length > 0 ? undefined : conclusion.needs;
  return { ...conclusion, needs, hint: hints.filter(Boolean).join(' ') };
}
