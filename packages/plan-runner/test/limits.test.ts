import type { RunEvent } from '@ci/schema';
import { apiFailure, isAlive, stopClock, type Turn, usageLimit } from '@ci/testkit';
import { expect, test } from 'vitest';
import {
  brokenProject,
  claimsDone,
  config,
  fixes,
  metadataOf,
  plods,
  prompts,
  roles,
  run,
  WORKSPACE,
} from './goal.js';

const crashes: Turn = { exit: 1, result: null };
const hangs: Turn = { hang: true, result: null };

/** The pause that each decision asked for, in seconds. */
function pauses(events: RunEvent[]) {
  return events.flatMap((event) =>
    event.type === 'attempt.finished' && 'until' in event.decision
      ? (Date.parse(event.decision.until) - Date.parse(event.time)) / 1000
      : [],
  );
}

const atFirstPause = (event: RunEvent) => event.type === 'attempt.finished';

test('crashes in a row fail the run, and a good attempt clears the count', async () => {
  const project = brokenProject({ work: [crashes, plods, crashes] }, config({ maxAttempts: 2 }));
  expect(await run(project)).toMatchObject({
    outcome: 'failed',
    reason: expect.stringContaining('2 attempts in a row'),
  });
  expect(await metadataOf(project)).toMatchObject({ status: 'error', executionIterations: 4 });
  expect(prompts(project)[1]).toContain('The last agent crashed');
});

test('delay follows a good attempt, and retryDelay a crash', async () => {
  const pauseAfter = async (turn: Turn) =>
    pauses(
      (
        await run(brokenProject({ work: [turn] }), {
          delay: 1000,
          retryDelay: 100,
          stopAt: atFirstPause,
        })
      ).events,
    )[0];
  expect(await pauseAfter(plods)).toBeCloseTo(1000, -1);
  expect(await pauseAfter(crashes)).toSatisfy((pause: number) => pause > 95 && pause <= 125);
});

test.each(['timeout', 'idleTimeout'])('%s ends a hung agent', async (setting) => {
  const project = brokenProject({ work: [hangs] }, config({ [setting]: '300ms', maxAttempts: 1 }));
  expect(await run(project)).toMatchObject({
    outcome: 'failed',
    reason: expect.stringContaining('timed out'),
  });
});

test('a check that hangs fails at the timeout, and its children are ended', async () => {
  const project = brokenProject({ work: [claimsDone] });
  const { events } = await run(project, {
    checks: ['sleep 100 & echo $! > ../pid; wait'],
    timeout: 3,
    maxIterations: 1,
  });
  expect(events).toContainEqual(
    expect.objectContaining({ type: 'check.finished', passed: false, ended: 'timed out after 3s' }),
  );
  expect(isAlive(Number(project.read('../pid')))).toBe(false);
});

test('outages and usage limits cost no attempt, and each wait is longer', async () => {
  const project = brokenProject({ work: [apiFailure('server_error', 500), usageLimit(0), fixes] });
  const { outcome, events } = await run(project, {
    maxAttempts: 1,
    maxIterations: 1,
    retryDelay: '200ms',
  });
  expect(outcome).toBe('completed');
  expect(pauses(events)).toEqual(pauses(events).toSorted((a, b) => a - b));
  expect(project.calls().map(({ env }) => env.CLAUDE_ITERATE_ATTEMPT)).toEqual(['1', '1', '1']);
});

test('a usage limit is waited out until just after its reset, unless that is beyond maxWait', async () => {
  const script = { work: [usageLimit(Date.now() + 3_600_000)] };
  const waited = await run(brokenProject(script), { stopAt: atFirstPause });
  expect(pauses(waited.events)[0]).toBeCloseTo(3600, -2);
  expect(await run(brokenProject(script), { maxWait: '10m' })).toMatchObject({
    outcome: 'limit',
    reason: expect.stringContaining('resets at'),
  });
});

test('an outage that outlasts maxWait is a limit', async () => {
  const result = await run(brokenProject({ work: [apiFailure('server_error', 529)] }), {
    maxWait: '300ms',
  });
  expect(result).toMatchObject({ outcome: 'limit', reason: expect.stringContaining('wait cap') });
});

test('a sign-in failure is an error after one call', async () => {
  const project = brokenProject({ work: [apiFailure('authentication_failed', 401)] });
  expect(await run(project)).toMatchObject({
    outcome: 'error',
    hint: expect.stringContaining('/login'),
  });
  expect(project.calls()).toHaveLength(1);
  expect((await metadataOf(project)).status).toBe('error');
});

test('the cost cap counts earlier starts, hands the agent what is left, and stops a review too', async () => {
  const project = brokenProject({ work: [plods, fixes] });
  await run(project, { maxIterations: 1 });
  expect(await run(project, { maxIterations: 9, maxCost: 0.4, verify: true })).toMatchObject({
    outcome: 'limit',
    costUsd: 0.5,
    needs: { maxCost: 0.9 },
  });
  expect(project.calls()[1]?.args.join(' ')).toContain('--max-budget-usd 0.15');
  expect((await run(project, { maxCost: 0.9, verify: true })).outcome).toBe('completed');
  expect(roles(project)).toEqual(['work', 'work', 'review']);
});

test('the time cap ends an attempt under way', async () => {
  expect(await run(brokenProject({ work: [hangs] }), { maxTime: '500ms' })).toMatchObject({
    outcome: 'limit',
    reason: 'Reached the time cap of 0.5s',
  });
});

test('a workspace that is deleted under the run ends it as an error', async () => {
  expect(await run(brokenProject({ work: [{ ...hangs, sh: 'git clean -fdxq' }] }))).toMatchObject({
    outcome: 'error',
    reason: expect.stringContaining('was deleted during the run'),
  });
});

test('a second usage limit, or an outage after one, is a wait of its own', async () => {
  const moveClock = stopClock();
  const soon = (hours: number) => usageLimit(Date.now() + hours * 3_600_000);
  const project = brokenProject({
    work: [soon(3), soon(7), apiFailure('server_error', 500), fixes],
  });
  const skipPause = (event: RunEvent) => {
    moveClock(1000 * (pauses([event])[0] ?? 0));
    return false;
  };
  expect((await run(project, { maxWait: '5h', stopAt: skipPause })).outcome).toBe('completed');
});

test.each([
  ['Weekly limit reached · resets Dec 2, 7pm (Mars/Base)', 'interrupted'],
  ['Claude AI usage limit reached|4102444800', 'limit'],
  ["You've hit your individual spend limit", 'limit'],
])('with no structured signal, the error "%s" is read', async (text, outcome) => {
  const project = brokenProject({ work: [{ result: { is_error: true, result: text }, exit: 1 }] });
  const result = await run(project, { stopAt: (event) => event.type === 'attempt.finished' });
  expect(result.outcome).toBe(outcome);
  expect((await metadataOf(project)).executionIterations).toBe(0);
});

test('a context overflow is a fresh attempt, counted', async () => {
  const project = brokenProject({
    work: [{ result: { is_error: true, terminal_reason: 'prompt_too_long' }, exit: 1 }, fixes],
  });
  expect((await run(project)).outcome).toBe('completed');
  expect(prompts(project)[1]).toMatch(/iteration 2 [^]*ran out of context/);
});

test('a child that holds the output open neither holds up the run nor outlives it', async () => {
  const project = brokenProject({ work: [{ ...fixes, sh: 'sleep 100 & echo $! > ../pid' }] });
  expect((await run(project)).outcome).toBe('completed');
  expect(isAlive(Number(project.read('../pid')))).toBe(false);
});

test('a result on a line of 20 MB is still read, and the log stays small', async () => {
  const line = `'{"type":"result","result":"' + 'é\\\\"'.repeat(5e6) + '","total_cost_usd":7}'`;
  const project = brokenProject({
    work: [
      {
        write: { '../big.js': `console.log(${line})` },
        sh: 'node ../big.js',
        claim: { complete: true },
        result: null,
      },
    ],
  });
  expect(await run(project)).toMatchObject({ outcome: 'completed', costUsd: 7 });
  expect(project.read(`${WORKSPACE}/events.jsonl`).length).toBeLessThan(10_000);
});

test('a service that keeps failing is one outage, though each call gets a little done', async () => {
  const result = await run(
    brokenProject({ work: [{ ...plods, ...apiFailure('server_error', 529) }] }),
    { maxWait: '500ms' },
  );
  expect(result).toMatchObject({ outcome: 'limit', reason: expect.stringContaining('wait cap') });
});
