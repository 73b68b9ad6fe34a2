import * as z from 'zod/mini';
import { DURATION_HELP, type Duration, parseDuration } from '../duration.js';

export const MODES = ['loop', 'iterative'] as const;
export const OUTPUT_LEVELS = ['quiet', 'progress', 'verbose'] as const;
export const DEPTHS = ['quick', 'standard', 'deep'] as const;
export const ISOLATIONS = ['auto', 'bubblewrap', 'copy'] as const;

/** The values that `notifyEvents` takes. */
export const NOTIFY_EVENTS = [
  'setup_complete',
  'execution_start',
  'iteration',
  'iteration_milestone',
  'completion',
  'error',
  'status_update',
  'all',
] as const;

/** A tool's name, and optionally what it may be used on. */
export const PERMISSION_RULE = /^\w[\w.*-]*(\(.+\))?$/s;

/** A host's name or address, or all hosts under a domain. */
const HOST = /^(localhost|(\*\.)?[\w-]+(\.[\w-]+)+)$/;

export const boolean = z.boolean();
export const text = matching(/\S/, 'must not be empty');
export const texts = z.array(text);
export const host = matching(HOST, "expected a host such as example.com or '*.example.com'");
export const variableName = matching(
  /^[A-Za-z_]\w*$/,
  "expected a variable's name, without its value",
);
export const permissionRule = matching(
  PERMISSION_RULE,
  `expected a rule such as 'Bash(npm install:*)' or WebSearch`,
);
export const httpUrl = z.string().check(z.refine(isHttpUrl, 'expected an http or https URL'));
export const notifyEvents = z.array(z.enum(NOTIFY_EVENTS));

export function isHttpUrl(url: string): boolean {
  return /^https?:\/\//i.test(url) && URL.canParse(url);
}

export function matching(pattern: RegExp, error: string): z.ZodMiniString<string> {
  return z.string().check(z.regex(pattern, error));
}

export function duration(leastMs: number): z.ZodMiniType<Duration> {
  const error = `expected a duration${leastMs > 0 ? ' above zero' : ''}. ${DURATION_HELP}`;
  return z
    .union([z.number(), z.string()], error)
    .check(z.refine((value) => (parseDuration(value) ?? -1) >= leastMs, error));
}

export function within(least: number, most: number, base = z.number()): z.ZodMiniNumber {
  const error = `expected a number from ${least} to ${most}`;
  return base.check(z.gte(least, error), z.lte(most, error));
}

export const EVIDENCE_MODES = ['review', 'require', 'off'] as const;
