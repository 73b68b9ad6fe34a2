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
  /** Whether the caller itself proves that the check passes with the work, so that no control run is needed. */
  canPass?: boolean;
}

/** Runs the checks in order, in a folder where no agent or person works. It may be called again before it has returned. */
export type RunChecks = (trial: Trial) => Promise<TrialResult[]>;

export const OLD: Trial = { undone: 'all' };
export const NEW: Trial = { undone: [] };

const LINTER = /\b(\w*lint\w*|format|\w*fmt|prettier|biome|ruff|black|flake8|clippy|vet)\b/;
const LINTER_OUTPUT = /^✖ \d+ problems? \([1-9]|^ESLint: \d|Code style issues found/m;
const CLASH =
  /EADDRINUSE|address already in use|port is already (allocated|in use)|database is locked/i;

/** Whether a check is only a linter or a formatter, as far as its command tells. */
export function isLinter(command: string): boolean {
  return LINTER.test(command) && !/test|spec|build|[;&|]/.test(command);
}

/** Whether a check has failed only in a linter or a formatter, as when `npm test` begins with a linter. */
export function isLintFailure({ command, output }: TrialResult): boolean {
  return isLinter(command) || LINTER_OUTPUT.test(output);
}

/** Whether a check seems to have clashed with another process over a port or a database. */
export function hasClashed({ output }: TrialResult): boolean {
  return CLASH.test(output);
}
