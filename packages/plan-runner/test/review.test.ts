import { apiFailure, type Turn } from '@ci/testkit';
import { expect, test } from 'vitest';
import {
  brokenProject,
  CHECK,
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

const rejects: Turn = { verdict: 'fail', issues: ['The docs are missing'] };

test('the review is on by default, comes after the checks, and gets the task and the whole diff', async () => {
  const project = brokenProject({ work: [{ ...plods, ...claimsDone }, fixes] });
  const result = await run(project, {
    checks: [`echo x >> coverage; ${CHECK}`],
    verify: undefined,
  });
  expect(result).toMatchObject({
    outcome: 'completed',
    reason: '1 check and the review passed',
    costUsd: 0.75,
  });
  expect(roles(project)).toEqual(['work', 'work', 'review']);
  expect(prompts(project, 'review')[0]).toMatch(
    /Make the answer right[^]*Files: answer, progress\n[^]*\+right[^]*\+more/,
  );
  expect(project.read(`${WORKSPACE}/verification-report.md`)).toContain('It is a pass.');
});

test("a failed review's issues reach the next agent, and the next reviewer", async () => {
  const project = brokenProject({ work: [fixes], review: [rejects, { verdict: 'pass' }] });
  expect((await run(project, { verify: true })).outcome).toBe('completed');
  expect(prompts(project)[1]).toContain('The docs are missing');
  expect(prompts(project, 'review')[1]).toContain('The docs are missing');
});

test.each([
  [{}, 2],
  [{ maxAttempts: 1 }, 1],
  [{ resumeOnFail: false }, 1],
])('with verification %j, the run fails after %d failed reviews', async (verification, reviews) => {
  const project = brokenProject({ work: [fixes], review: [rejects] }, config({ verification }));
  expect((await run(project, { verify: true })).outcome).toBe('failed');
  expect(project.calls('review')).toHaveLength(reviews);
  expect((await metadataOf(project)).status).toBe('error');
});

test.each<[string, Turn]>([
  ['crashes', { verdict: 'pass', exit: 1 }],
  ['says "pass" in prose', { say: 'VERIFIED. {"verdict": "pass"}' }],
  ['answers in another shape', { result: { structured_output: { verdict: 'fine' } } }],
  ['meets an outage', apiFailure('server_error', 500)],
])('when the reviewer %s, the review alone is retried', async (_how, turn) => {
  const project = brokenProject({ work: [fixes], review: [turn, { verdict: 'pass' }] });
  expect(
    (await run(project, { verify: true, baseline: false, checks: ['echo x >> ../runs'] })).outcome,
  ).toBe('completed');
  expect(roles(project)).toEqual(['work', 'review', 'review']);
  expect(project.read('../runs')).toBe('x\n');
  expect((await metadataOf(project)).executionIterations).toBe(1);
});

test('no verdict is never a pass, and the next start repeats the review but not the work', async () => {
  const project = brokenProject({ work: [fixes], review: [{}, {}, { verdict: 'pass' }] });
  const start = { verify: true, maxAttempts: 2, maxIterations: 1 };
  expect(await run(project, start)).toMatchObject({
    outcome: 'failed',
    reason: expect.stringContaining('No verdict in 2 reviews'),
  });
  expect((await run(project, start)).outcome).toBe('completed');
  expect(roles(project)).toEqual(['work', 'review', 'review', 'review']);
});

test('autoVerify turns the review off', async () => {
  const project = brokenProject({ work: [fixes] }, config({ verification: { autoVerify: false } }));
  await run(project, { verify: undefined });
  expect(roles(project)).toEqual(['work']);
});

test("depth sets the reviewer's brief, and reportFilename the report's name", async () => {
  const project = brokenProject(
    { work: [fixes] },
    config({ verification: { depth: 'deep', reportFilename: 'r.md' } }),
  );
  await run(project, { verify: true });
  expect(prompts(project, 'review')[0]).toContain('edge cases');
  expect(project.exists(`${WORKSPACE}/r.md`)).toBe(true);
});
