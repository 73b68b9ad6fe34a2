import { type CheckResult, DEFAULT_CONFIG, type Report, type Review } from '@ci/schema/internal';
import type { StepState } from '@ci/status/internal';
import type { Situation } from '../src/engine/decide.js';
import type { Settings } from '../src/engine/job.js';

export const NOW = Date.UTC(2030, 0, 1);
export const at = (ms: number) => new Date(NOW + ms).toISOString();

const PASSED = { command: 'test', passed: true, ended: 'exit 0', output: '', durationMs: 1 };
export const FAILED = { ...PASSED, passed: false, ended: 'exit 1' };

/** How a case differs from a goal's first attempt, which claims done and passes its one check. */
export interface Case {
  kind?: 'goal' | 'phase' | 'step';
  work?: Partial<Report>;
  checks?: CheckResult[];
  review?: Review;
  /** A protected file that was modified. */
  changed?: string;
  conflicts?: string[];
  verify?: boolean;
  halts?: boolean;
  streaks?: Partial<StepState['streaks']>;
  settings?: Partial<Settings>;
  hasUnreadNote?: boolean;
  isStopping?: boolean;
}

export function situation(given: Case): Situation {
  const { kind = 'goal', checks = [PASSED], changed, conflicts = [] } = given;
  return {
    run: {
      costUsd: 1,
      breaches: changed ? [{ kind: 'file', name: changed, change: 'modified' }] : [],
      worktrees: { key: { conflicts, breaches: [] } },
    },
    step: {
      key: 'key',
      label: kind === 'goal' ? undefined : 'Phase 1',
      checks: checks.map(({ command }) => command),
      results: checks,
      report: {
        ending: { kind: 'finished' },
        costUsd: 1,
        claim: { complete: true },
        ...given.work,
      },
      review: given.review,
      verdict: given.review?.answer,
      hasUnreadNote: given.hasUnreadNote,
      streaks: {
        ...{ spent: 1, idle: 0, crashes: 0, failedReviews: 0, unansweredReviews: 0, waits: 0 },
        ...{ blockers: [], denials: [], ...given.streaks },
      },
    },
    settings: {
      verify: given.verify,
      haltsOnFailure: given.halts,
      verification: DEFAULT_CONFIG.verification,
      ...{ parallel: 1, allow: [], maxAttempts: 3, stagnationThreshold: 2 },
      ...{ delayMs: 2000, retryDelayMs: 1000, maxWaitMs: 3_600_000, ...given.settings },
    },
    isStopping: given.isStopping ?? false,
    now: NOW,
    random: 0,
  } as unknown as Situation;
}
