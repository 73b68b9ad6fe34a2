import type { Command } from 'commander';

/** By command name, the function that gives the command its arguments, flags and action. */
export type Definitions = Record<string, (command: Command) => unknown>;

/** An action whose code is loaded only when it runs. It gets the command's arguments, then its flags. */
export function lazy<Args extends unknown[]>(
  load: () => Promise<(...args: Args) => void | Promise<void>>,
): (...args: Args) => Promise<void> {
  return async (...args) => (await load())(...args);
}

export const JSON_FLAG = ['--json', 'print JSON alone'] as const;
export const FORCE_FLAG = ['-f, --force', 'do not ask first'] as const;

export const EXIT_CODES = `Exit codes:
  0 completed  1 error  2 failed  3 stalled  4 blocked  5 limit  130 interrupted`;

export const RUN_NOTES = `The same command resumes. The workspace remembers its checks, protected and frozen files,
evidence, rules, sandbox, setup, agents, model, --max-cost and --max-repeats.
Durations read 90, 90s, 10m, 2h or 7d.
A --no- form takes no value. It turns the setting off, or empties its list.

${EXIT_CODES}`;

export const CLAUDE_ONLY =
  '\nThis command works with Claude Code only, whichever agent the config names for runs.';
