import { describe, expect, test } from 'vitest';
import { decide } from '../src/engine/decide.js';
import { at, type Case, FAILED, NOW, PASSED, situation } from './situation.js';

const crash = { kind: 'crash', message: 'exit 1' } as const;
const outage = { kind: 'outage', message: '529' } as const;
const limit = (ms: number) => ({ kind: 'usage-limit', message: '', resetsAt: at(ms) }) as const;
const denial = { call: 'Bash npm i', rules: ['Bash(npm i)'] };
const finished = { kind: 'finished' } as const;
const reviewed = (verdict: 'pass' | 'fail') => ({
  verify: true,
  review: { ending: finished, costUsd: 0, answer: { verdict, summary: 'So it is', issues: [] } },
});
const unanswered = { verify: true, review: { ending: crash, costUsd: 0 } };
const stop = (outcome: string, more = {}) => ({ kind: 'stop', outcome, ...more });
const goesOn = (reason: string) => ({ kind: 'continue', reason: expect.stringContaining(reason) });

function table(rows: [name: string, given: Case, decision: object][]) {
  test.for(rows)('%s', ([, given, decision]) => {
    expect(decide(situation(given))).toMatchObject(decision);
  });
}

describe('an agent that finished', () => {
  table([
    ['is done with a claim and passing checks', {}, { kind: 'done', reason: '1 check passed' }],
    ['is done once reviewed', reviewed('pass'), { reason: '1 check and the review passed' }],
    ['goes on after the delay', { checks: [FAILED] }, { kind: 'continue', until: at(2000) }],
    ['hears of a failed check', { checks: [FAILED] }, goesOn('the check `test` failed')],
    ['needs a claim', { work: { claim: undefined } }, goesOn('made no claim')],
    ['may say that work remains', { work: { claim: { complete: false } } }, goesOn('remains')],
    [
      'needs a readable claim',
      { work: { claim: undefined, claimProblem: 'torn' } },
      goesOn('could not be read'),
    ],
    ['must leave protected files alone', { changed: 'test/a' }, goesOn('test/a was modified')],
    ['must resolve conflicts', { conflicts: ['f'] }, goesOn('conflicts are open in f')],
    ['must have read every note', { hasUnreadNote: true }, goesOn('left a note')],
    ['goes on after a failed review', reviewed('fail'), goesOn('the review failed')],
    [
      'fails after too many failed reviews',
      { ...reviewed('fail'), streaks: { failedReviews: 2 } },
      stop('failed'),
    ],
  ]);
});

describe('what counts as proof', () => {
  const done = { kind: 'done' };
  const silent = { claim: undefined };
  const progress = (completed: number) => ({
    claim: { complete: true, progress: { completed, total: 5 } },
  });
  const idle = { ...silent, files: [], fileCount: 0 };
  table([
    [
      'not a pass on other files',
      { checks: [{ ...PASSED, tree: 'other' }] },
      goesOn('files changed'),
    ],

    ['not a claim that counts 2 of 5', { work: progress(2) }, goesOn('counts 2 of 5')],
    ['a claim that counts 5 of 5', { work: progress(5) }, done],
    [
      'not a check that a phase had no need to fix',
      { kind: 'phase', work: silent },
      goesOn('no claim'),
    ],
    [
      'a check that a phase has fixed',
      { kind: 'phase', work: silent, fixedChecks: ['test'] },
      done,
    ],
    ['a review of a phase', { kind: 'phase', work: silent, ...reviewed('pass') }, done],
    ['not that check, for a goal', { work: silent, fixedChecks: ['test'] }, goesOn('no claim')],
    ['not work in a submodule', { work: { strandedFiles: ['sub/a'] } }, stop('blocked')],
    ["a pipeline's step with no claim", { kind: 'step', work: idle }, done],
    [
      'one that was denied, and worked',
      { kind: 'step', work: { ...silent, denials: [denial] } },
      done,
    ],
    [
      'not one that was denied, and idle',
      { kind: 'step', work: { ...idle, denials: [denial] } },
      stop('blocked'),
    ],
    [
      'not one with a blocker',
      { kind: 'step', work: { claim: { complete: false, blockers: ['a key'] } } },
      stop('blocked'),
    ],
    [
      'not one that says that work remains',
      { kind: 'step', work: { claim: { complete: false } } },
      goesOn('remains'),
    ],
  ]);
});

describe('giving up', () => {
  const failing = { checks: [FAILED] };
  table([
    ['idle attempts stall', { ...failing, streaks: { idle: 2 } }, stop('stalled')],
    [
      'a threshold of zero never stalls',
      { ...failing, streaks: { idle: 9 }, settings: { stagnationThreshold: 0 } },
      { kind: 'continue' },
    ],
    [
      'a blocker blocks',
      { ...failing, streaks: { idle: 2, blockers: ['a key'] } },
      stop('blocked'),
    ],
    [
      'a denial names its rule',
      { ...failing, streaks: { idle: 2, denials: [denial] } },
      stop('blocked', { needs: { allow: ['Bash(npm i)'] } }),
    ],
    [
      'a goal has no budget of attempts',
      { ...failing, streaks: { spent: 9 } },
      { kind: 'continue' },
    ],
    ['a phase has', { ...failing, kind: 'phase', streaks: { spent: 3 } }, stop('failed')],
    [
      'a used-up budget beats a stall',
      { ...failing, kind: 'phase', streaks: { spent: 3, idle: 3 } },
      stop('failed'),
    ],
    [
      'a blocker beats a used-up budget',
      { ...failing, kind: 'phase', streaks: { spent: 3, idle: 3, blockers: ['a key'] } },
      stop('blocked'),
    ],
    ['a contract may halt at once', { ...failing, kind: 'step', halts: true }, stop('failed')],
  ]);
});

describe('an agent that ended badly', () => {
  const ended = (ending: NonNullable<Case['work']>['ending'], more: Case = {}) => ({
    work: { ending },
    ...more,
  });
  table([
    ['is retried', ended(crash, { streaks: { crashes: 1 } }), { kind: 'retry', until: at(1000) }],
    ['backs off', ended(crash, { streaks: { crashes: 2 } }), { until: at(2000) }],
    ['fails at last', ended(crash, { streaks: { crashes: 3 } }), stop('failed')],
    ['cannot run', ended({ kind: 'fatal', message: '', hint: 'Sign in' }), stop('error')],
    ['meets a spend limit', ended({ kind: 'spend-limit', message: '' }), stop('limit')],
    ['waits for a reset', ended(limit(60_000)), { kind: 'wait', until: at(62_000) }],
    [
      'does not wait past the cap',
      ended(limit(2 * 3_600_000)),
      stop('limit', { needs: { maxWait: '2h' } }),
    ],
    ['tries again soon after a reset', ended(limit(-1)), { kind: 'wait', until: at(1000) }],
    [
      'waits as long as a service asks',
      ended({ ...outage, resetsAt: at(2900) }, { streaks: { waits: 1 } }),
      { until: at(2900) },
    ],
    ['waits out an outage', ended(outage, { streaks: { waits: 3 } }), { until: at(4000) }],
    [
      'backs off five minutes at most',
      ended(outage, { streaks: { waits: 99 } }),
      { until: at(3e5) },
    ],
    [
      'gives up on a long outage',
      ended(outage, { streaks: { waitingSince: new Date(NOW - 3_600_000).toISOString() } }),
      stop('limit'),
    ],
    [
      'meets the cost cap',
      ended({ kind: 'over-budget' }, { settings: { maxCostUsd: 1 } }),
      stop('limit'),
    ],
    [
      'gets another share of the cap',
      ended({ kind: 'over-budget' }, { settings: { maxCostUsd: 9, parallel: 2 } }),
      { kind: 'retry' },
    ],
    ['is interrupted', ended({ kind: 'interrupted' }), stop('interrupted')],
    [
      'is restarted by a note',
      ended({ kind: 'interrupted' }, { hasUnreadNote: true }),
      { kind: 'continue', until: at(0) },
    ],
    [
      'is not restarted while the run stops',
      ended({ kind: 'interrupted' }, { hasUnreadNote: true, isStopping: true }),
      stop('interrupted'),
    ],
  ]);
});

describe('a reviewer with no verdict', () => {
  table([
    ['is retried', unanswered, { kind: 'retry', reason: 'the reviewer gave no verdict' }],
    ['is never a pass', { ...unanswered, streaks: { unansweredReviews: 3 } }, stop('failed')],
  ]);
});
