import { chmodSync } from 'node:fs';
import { apiFailure, type Turn, until } from '@ci/testkit';
import { describe, expect, test } from 'vitest';
import { brokenProject, CHECK, DONE, fixes, plods, roles, run } from './goal.js';
import { plan, planProject, run as runPlan, untilRecorded } from './plan.js';

/** One request of that many cents, by the list price. */
const request = (cents: number) => ({
  type: 'assistant',
  message: { id: 'a', model: 'claude-haiku-4-5', usage: { input_tokens: cents * 10_000 } },
});
const independent = (count: number) =>
  Array.from({ length: count }, (_, at) => `## Phase ${at + 1}: Part\nDepends on: none\n`).join(
    '\n',
  );
const budgetOf = ({ args }: { args: string[] }) =>
  Number(args[args.indexOf('--max-budget-usd') + 1]);

describe('under a cost cap', () => {
  test('calls that crash count for what they streamed', async () => {
    const project = brokenProject({ work: [{ events: [request(15)], result: null, exit: 1 }] });
    const result = await run(project, { maxCost: 0.4, maxAttempts: 15 });
    expect(result).toMatchObject({ outcome: 'limit', costUsd: 0.45, isLowerBound: true });
    expect(project.calls().map(budgetOf)).toEqual([0.4, 0.25, 0.1]);
  });

  test('a call that cannot be priced is charged its share, on the next start too', async () => {
    const project = brokenProject({ work: [{ result: null, exit: 1 }, fixes] });
    const { reason, needs } = await run(project, { maxCost: 1 });
    expect(reason).toContain('$1.00 charged for calls of unknown cost');
    expect((await run(project, { maxCost: 1 })).outcome).toBe('limit');
    expect((await run(project, needs)).outcome).toBe('completed');
    expect(project.calls().map(budgetOf)).toEqual([1, 1]);
  });

  test('fewer agents start at once, each with enough to finish', async () => {
    const work = [{ sh: 'touch part-$CLAUDE_ITERATE_STEP', claim: DONE }];
    const project = planProject(independent(8), { work });
    const result = await runPlan(project, { parallel: 8, maxCost: 1, verify: false });
    expect(result).toMatchObject({ outcome: 'limit', costUsd: 1, changes: { count: 4 } });
    expect(project.calls().map(budgetOf)).toEqual([1, 0.75, 0.5, 0.25]);
  });
});

test('work resets the count of iterations that ended badly', async () => {
  const slow: Turn = { ...plods, result: null, hang: true };
  const project = brokenProject({ work: [slow, slow, fixes] });
  expect((await run(project, { timeout: '3s', maxAttempts: 2 })).outcome).toBe('completed');
});

describe('an agent that has worked in this start', () => {
  const refused = apiFailure('authentication_failed', 401);

  test('is tried again after a refused sign-in, at no cost in attempts', async () => {
    const project = brokenProject({ work: [plods, refused, fixes] });
    expect((await run(project, { maxIterations: 2 })).outcome).toBe('completed');
  });

  test('is tried again while its file is missing', async () => {
    const away = { ...plods, sh: 'echo >> progress; mv ../bin/claude ../bin/away' };
    const project = brokenProject({ work: [away, fixes] });
    const putBack = () => project.write({ '../bin/claude': project.read('../bin/away') });
    const running = run(project, {
      stopAt(event) {
        if (event.type !== 'agent.finished' || event.ending.kind !== 'fatal') return false;
        putBack();
        chmodSync(project.path('../bin/claude'), 0o755);
        return false;
      },
    });
    expect([(await running).outcome, project.exists('../bin/claude')]).toEqual(['completed', true]);
  });

  test.for([
    [[{ sh: `${untilRecorded('agent.finished')}; touch b`, claim: DONE }], 'completed', 3],
    [[refused], 'error', 2],
  ] as const)('may be one that began at the same time: %#', async ([other, outcome, calls]) => {
    const phases = { 1: [refused, { sh: 'touch a', claim: DONE }], 2: [...other] };
    const project = planProject(independent(2), { phases });
    expect((await runPlan(project, { parallel: 2 })).outcome).toBe(outcome);
    expect(project.calls('work')).toHaveLength(calls);
  });
});

describe('the next start is told to raise', () => {
  const hangs: Turn = { result: null, hang: true };

  test.for([
    ['a timeout', hangs, { timeout: '1s', maxAttempts: 1 }, { timeout: '2s' }],
    ['a timeout for silence', hangs, { idleTimeout: '1s', maxAttempts: 1 }, { idleTimeout: '2s' }],
    ['a time cap in which nothing finished', hangs, { maxTime: '1s' }, { maxTime: '2s' }],
    [
      'the iterations of a run that stalled on its last',
      {},
      { maxIterations: 2 },
      { maxIterations: 4 },
    ],
    ['both caps', plods, { maxIterations: 1, maxCost: 0.25 }, { maxIterations: 2, maxCost: 0.5 }],
  ] as const)('%s', async ([, turn, options, needs]) => {
    expect((await run(brokenProject({ work: [turn] }), options)).needs).toEqual(needs);
  });

  test('the timeout that a check has met', async () => {
    const options = { checks: ['sleep 60'], timeout: '3s', stagnationThreshold: 1 };
    expect((await run(brokenProject({ work: [{ claim: DONE }] }), options)).needs).toEqual({
      timeout: '6s',
    });
  });
});

test.for([
  ['systemd-inhibit', true],
  ['caffeinate', true],
  ['caffeinate', false],
] as const)('%s is held while a run is live, with keepAwake: %s', async ([program, keepAwake]) => {
  const holder = '#!/bin/sh\ntouch "$HOME/held"; trap "" TERM; cat; rm "$HOME/held"';
  const sh = `${keepAwake ? 'until [ -e ~/held ]; do sleep 0.02; done' : 'sleep 0.5'}; ls ~ > seen`;
  const project = brokenProject({ work: [{ sh, claim: DONE }] }, { [`../bin/${program}`]: holder });
  chmodSync(project.path(`../bin/${program}`), 0o755);
  await run(project, { keepAwake });
  expect(project.read('seen')).toBe(keepAwake ? 'held\n' : '');
  await until(() => !project.exists('../home/held'));
});

test('a blocked run names its workspace in the hint', async () => {
  const project = planProject(plan('A'), {
    work: [{ claim: { complete: false, blockers: ['a key'] } }],
  });
  expect((await runPlan(project)).hint).toContain('tell plan "');
});

test.for([false, true])(
  'a check whose command holds a secret proves the work (branch: %s)',
  async (branch) => {
    const project = brokenProject({ work: [fixes], review: [{}, { verdict: 'pass' }] });
    const options = { branch, checks: [`DB_PASSWORD=hunter2hunter2 ${CHECK}`], verify: true };
    expect([(await run(project, options)).outcome, (await run(project, options)).outcome]).toEqual([
      'completed',
      'completed',
    ]);
    expect(roles(project)).toEqual(['work', 'review', 'review']);
  },
);
