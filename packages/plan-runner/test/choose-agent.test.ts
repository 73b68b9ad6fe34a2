import { DEFAULT_CONFIG, type Ending, labelOfAgent } from '@ci/schema';
import { parseAgentList } from '@ci/schema/internal';
import { describe, expect, test } from 'vitest';
import { chooseAgent } from '../src/engine/choose-agent.js';
import { decideWithFailover } from '../src/engine/failover.js';
import { resolveAgents } from '../src/sources/agents/resolve-agents.js';
import { at, type Case, FAILED, NOW, situation } from './situation.js';

const HOUR = 3_600_000;
const until = (ms: number) => ({ until: at(ms) });

test.each([
  ['the first, if it is there', {}, 'a', 0],
  ['the next, while the first is out', { a: until(1000) }, 'b', 0],
  ['the first again, after its reset', { a: until(-1) }, 'a', 0],
  ['whichever is back sooner', { a: until(2000), b: until(1000) }, 'b', 1000],
  ['one that comes back, and not one that is out for good', { a: {}, b: until(1000) }, 'b', 1000],
  ['the first at once, if none is back in time', { a: {}, b: until(2 * HOUR) }, 'a', 0],
  ['the first, whatever another model of it has met', { 'a:opus': {} }, 'a', 0],
])('the choice is %s', (_name, unavailable, name, waitMs) => {
  expect(chooseAgent(parseAgentList('a,b'), { unavailable, now: NOW, maxWaitMs: HOUR })).toEqual({
    agent: { name },
    readyAt: NOW + waitMs,
  });
});

function ruled(given: Case & { unavailable?: object; rejections?: number }) {
  const { unavailable = {}, rejections } = given;
  const agents = { work: parseAgentList('a,b'), review: parseAgentList('a,r'), ...given.agents };
  const base = situation({ ...given, agents });
  return decideWithFailover({
    ...base,
    unavailable,
    history: { ...base.history, caller: { agent: 'a' }, rejections },
  });
}

describe('an agent that is out', () => {
  const limit = (ms?: number): Ending => ({
    kind: 'usage-limit',
    message: '',
    resetsAt: ms ? at(ms) : undefined,
  });
  const outage: Ending = { kind: 'outage', message: '' };
  const signIn: Ending = { kind: 'fatal', message: '', hint: '', mayPass: true };

  test.each<[string, Ending, object, string | undefined]>([
    ['a usage limit, until its reset', limit(1000), {}, at(3000)],
    ['a limit beyond the wait cap', limit(9 * HOUR), {}, at(9 * HOUR + 2000)],
    ['a limit with no reset, for a while', limit(), {}, at(60_000)],
    ['a second outage in a row', outage, { a: until(-1) }, at(60_000)],
    ['a failed sign-in, for this start', signIn, {}, undefined],
    ['a spend limit, for this start', { kind: 'spend-limit', message: '' }, {}, undefined],
  ])('hands over at once on %s', (_name, ending, unavailable, back) => {
    expect(ruled({ work: { ending }, unavailable })).toMatchObject({
      decision: { kind: 'retry', until: at(0) },
      unavailable: { agent: 'a', until: back },
      nextAgent: 'b',
    });
  });

  test.each<[string, Ending, object, object, string?]>([
    ['has a second try after one outage', outage, {}, { kind: 'wait', until: at(1000) }],
    [
      'is waited for, if it is back first',
      limit(1000),
      { b: until(HOUR) },
      { kind: 'wait', until: at(3000) },
    ],
    [
      'leaves the step to one that is back sooner',
      limit(9 * HOUR),
      { b: until(500) },
      { kind: 'wait', until: at(500) },
      'b',
    ],
    ['ends the step, if it was the last', signIn, { b: {} }, { kind: 'stop', outcome: 'error' }],
  ])('%s', (_name, ending, unavailable, decision, nextAgent) => {
    const ruling = ruled({ work: { ending }, unavailable });
    expect([ruling.decision, ruling.nextAgent]).toMatchObject([decision, nextAgent]);
  });

  test('is given up once an outage has outlasted the wait cap, so that two cannot take turns for good', () => {
    const streaks = { waitingSince: at(-HOUR) };
    expect(ruled({ work: { ending: outage }, streaks }).unavailable).toEqual({ agent: 'a' });
  });

  test('leaves a review to the next reviewer, and not to a worker', () => {
    expect(ruled({ review: { ending: limit(1000), costUsd: 0 } }).nextAgent).toBe('r');
  });
});

describe('escalation', () => {
  const agents = { escalate: parseAgentList('strong') };
  const failed = { verdict: 'fail' as const, summary: '', issues: [] };

  test.each<[string, Case]>([
    ['a failed check', { checks: [FAILED] }],
    ['a stall', { checks: [FAILED], work: { worked: false }, streaks: { idle: 2 } }],
    [
      'the last failed review',
      {
        verify: true,
        review: { ending: { kind: 'finished' }, costUsd: 0, answer: failed },
        streaks: { failedReviews: 2 },
      },
    ],
    ["a phase's unfinished attempt", { kind: 'phase', work: { claim: { complete: false } } }],
  ])('follows %s, as the second rejection', (_name, given) => {
    expect(ruled({ ...given, agents, rejections: 1 })).toMatchObject({
      decision: { kind: 'continue' },
      nextAgent: 'strong',
    });
  });

  test.each<[string, Case & { rejections?: number }]>([
    ['the first rejection', { checks: [FAILED], rejections: 0 }],
    ['progress towards a goal', { work: { claim: { complete: false } } }],
    ['a crash', { work: { ending: { kind: 'crash', message: '' } } }],
    ["a phase's last attempt", { kind: 'phase', checks: [FAILED], streaks: { spent: 3 } }],
    ['a blocker', { checks: [FAILED], streaks: { idle: 2, blockers: ['a key'] } }],
  ])('does not follow %s', (_name, given) => {
    expect(ruled({ rejections: 1, ...given, agents }).nextAgent).toBeUndefined();
  });
});

test.each([
  [{}, {}, 'claude', 'claude'],
  [{ model: 'opus' }, {}, 'claude:opus', 'claude:opus'],
  [{ model: 'opus' }, { agent: 'codex,claude' }, 'codex claude:opus', 'codex claude:opus'],
  [{}, { agent: 'codex,claude', model: 'gpt-5' }, 'codex:gpt-5 claude', 'codex:gpt-5 claude'],
  [
    { agents: { codex: { model: 'mini' } } },
    { reviewer: 'codex', model: 'opus' },
    'claude:opus',
    'codex:mini',
  ],
  [
    { agent: ['opencode:ollama/qwen:7b'] },
    { model: 'other' },
    'opencode:ollama/qwen:7b',
    'opencode:ollama/qwen:7b',
  ],
])(
  'with the config %j and the options %j, a model goes to its own agent',
  (config, options, work, review) => {
    const agents = resolveAgents({
      config: { ...DEFAULT_CONFIG, ...config },
      options,
      hasCustom: false,
    });
    expect([agents.work, agents.review].map((it) => it.map(labelOfAgent).join(' '))).toEqual([
      work,
      review,
    ]);
  },
);
