import type { Command } from 'commander';

/** Each gives a command its arguments, flags and action, and loads its code only when it runs. */
export type Definitions = Record<string, (command: Command) => unknown>;

export const JSON_FLAG = ['--json', 'print JSON alone'] as const;
export const FORCE_FLAG = ['-f, --force', 'do not ask first'] as const;
