import type { CheckResult } from '@ci/schema';

/** One run of the checks, on the new files with some differences. */
export interface Trial {
  /** The changed files that are to be as they were before the work. */
  undone: string[] | 'all';
  /** A file's text with a fault in it. */
  mutated?: { path: string; text: string };
  /** If given, only these checks run, each for at most that many milliseconds. */
  limits?: Map<string, number>;
}

/** How one check ended in a trial. */
export interface TrialResult
  extends Pick<
    CheckResult,
    'command' | 'passed' | 'output' | 'durationMs' | 'hasTimedOut' | 'hasFailedSetup' | 'missing'
  > {
  /** Whether the caller sees to it that the check passes with the work, in the same kind of checkout. */
  canPass?: boolean;
}

/** Runs the checks in order, somewhere that nobody works. It may be called again before it has returned. */
export type RunChecks = (trial: Trial) => Promise<TrialResult[]>;

export const OLD: Trial = { undone: 'all' };
export const NEW: Trial = { undone: [] };
