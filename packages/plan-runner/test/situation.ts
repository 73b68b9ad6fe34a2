import { type CheckResult, DEFAULT_CONFIG, type Review, type Work } from '@ci/schema';
import type { Agents } from '@ci/schema/internal';
import type { StepState } from '@ci/status/internal';
import type { Situation } from '../src/engine/decide.js';
import type { Settings } from '../src/model/settings.js';

export const NOW = Date.UTC(2030, 0, 1);
export const at = (ms: number) => new Date(NOW + ms).toISOString();

export const PASSED = {
  tree: 'tree',
  command: 'test',
  passed: true,
  ended: 'exit 0',
  output: '',
  durationMs: 1,
};
export const FAILED = { ...PASSED, passed: false, ended: 'exit 1' };

/** How a case differs from a goal's first attempt, which claims done and passes its one check. */
export interface Case {
  kind?: 'goal' | 'phase' | 'step';
  work?: Partial<Work>;
  checks?: CheckResult[];
  fixedChecks?: string[];
  review?: Review;
  /** A protected file that was modified. */
  changed?: string;
  conflicts?: string[];
  verify?: boolean;
  agents?: Partial<Agents>;
  halts?: boolean;
  streaks?: Partial<StepState['streaks']>;
  settings?: Partial<Settings>;
  hasUnreadNote?: boolean;
  isStopping?: boolean;
  hasAgentWorked?: boolean;
}

const POLICIES = {
  goal: { doneWhen: 'claim' },
  phase: { doneWhen: 'claim-or-proof', maxAttempts: 3 },
  step: { doneWhen: 'artifacts', maxAttempts: 3, startsClean: true },
} as const;

export function situation(given: Case): Situation {
  const { kind = 'goal', checks = [PASSED], changed, conflicts = [], verify = false } = given;
  const words = { attempt: 'attempt', task: 'the task' };
  const agents = { work: [{ name: 'claude' }], review: [], escalate: [], ...given.agents };
  const common = {
    maxCrashes: 3,
    timeoutMs: 1,
    bookkeepingFiles: ['PLAN.md'],
    words,
    verify,
    agents,
  };
  return {
    step: { policy: { ...common, ...POLICIES[kind], haltsOnFailure: given.halts } },
    candidate: {
      attempt: 1,
      tree: 'tree',
      work: {
        ending: { kind: 'finished' },
        costUsd: 1,
        claim: { complete: true },
        summary: '',
        denials: [],
        files: ['a'],
        fileCount: 1,
        worked: true,
        checkpoint: '',
        ...given.work,
      },
      required: checks.map(({ command }) => command),
      checks,
      fixedChecks: given.fixedChecks,
      violations: changed ? [{ kind: 'file', name: changed, change: 'modified' }] : [],
      conflicts,
      review: given.review,
    },
    history: {
      missedNotes: given.hasUnreadNote ? { ids: ['1'], voidsAttempt: true } : undefined,
      streaks: {
        spent: 1,
        idle: 0,
        crashes: 0,
        refusals: 0,
        failedReviews: 0,
        unansweredReviews: 0,
        waits: 0,
        blockers: [],
        denials: [],
        ...given.streaks,
      },
    },
    run: {
      name: 'goal',
      costUsd: 1,
      chargedUsd: 0,
      hasAgentWorked: given.hasAgentWorked ?? false,
      isStopping: given.isStopping ?? false,
    },
    limits: {
      verification: DEFAULT_CONFIG.verification,
      parallel: 1,
      allow: [],
      stagnationThreshold: 2,
      delayMs: 2000,
      retryDelayMs: 1000,
      maxWaitMs: 3_600_000,
      ...given.settings,
    },
    now: NOW,
    random: 0,
  };
}
