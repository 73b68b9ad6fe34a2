import { DEFAULT_CONFIG, findProblems, IterateError } from '@ci/schema';
import { type SuperviseSettings, superviseSchema } from '@ci/schema/internal';
import type { Rules } from './detect/detect.js';
import { compilePatterns, type ExtraPatterns } from './detect/patterns.js';

/** The settings of the config's `supervise` section. Times are in seconds. */
export interface Settings extends Omit<SuperviseSettings, 'patterns' | 'log_console'> {
  patterns: ExtraPatterns;
}

/** @throws IterateError if a setting is out of range. */
export function resolveSettings({ patterns = {}, ...given }: Partial<Settings> = {}): Settings {
  const problems = findProblems(superviseSchema, given);
  if (problems.length > 0) {
    throw new IterateError('INVALID_CONFIG', `Invalid settings: ${problems.join('; ')}`, {
      hint: 'Correct the value, or leave it out to get its default.',
    });
  }
  const defined = Object.entries(given).filter(([, value]) => value !== undefined);
  return { ...DEFAULT_CONFIG.supervise, ...Object.fromEntries(defined), patterns };
}

export function rulesOf({ patterns, idle_timeout, hang_timeout }: Settings): Rules {
  return {
    matches: compilePatterns(patterns),
    idleMs: idle_timeout * 1000,
    hangMs: hang_timeout * 1000,
  };
}
