import type { TempProject } from '@ci/testkit';
import { createWorkspace } from '@ci/workspace';
import { expect, test } from 'vitest';
import { deleteWorkspace, validateGoal, verifyGoal } from '../src/index.js';
import {
  brokenProject,
  CHECK,
  claimsDone,
  DONE,
  fixes,
  metadataOf,
  open,
  prompts,
  run,
  WORKSPACE,
  workspaceOf,
} from './goal.js';

const requestFor = (project: TempProject) => ({
  project: open(project),
  name: 'goal',
  env: project.env,
});

test('verify runs the checks and the review, writes the report, and leaves the run as it was', async () => {
  const project = brokenProject({
    work: [fixes],
    review: [{ verdict: 'fail', issues: ['No docs'] }],
  });
  await run(project, { checks: [CHECK] });
  const journal = project.read(`${WORKSPACE}/events.jsonl`);
  expect(await verifyGoal(requestFor(project))).toMatchObject({
    verdict: 'fail',
    issues: ['No docs'],
    checks: [{ passed: true }],
    costUsd: 0.25,
  });
  expect(prompts(project, 'review')[0]).toContain('+right');
  expect(project.read(`${WORKSPACE}/verification-report.md`)).toMatch(
    /^# Verification of goal: fail[^]*- No docs[^]*- Passed: `sh/,
  );
  expect(project.read(`${WORKSPACE}/events.jsonl`)).toBe(journal);
  expect(await metadataOf(project)).toMatchObject({
    status: 'completed',
    verification: { lastVerificationStatus: 'fail' },
  });
});

test('a failing check fails verify without a reviewer, and its checks are not remembered', async () => {
  const project = brokenProject({ work: [claimsDone] });
  await run(project);
  const { verdict, reportPath } = await verifyGoal({
    ...requestFor(project),
    options: { checks: [CHECK] },
    reportPath: project.path('out/r.md'),
  });
  expect(verdict).toBe('fail');
  expect(project.read(reportPath)).toContain('expected right, got wrong');
  expect(project.calls('review')).toEqual([]);
  expect((await metadataOf(project)).config?.checks).toBeUndefined();
});

test('each depth briefs the reviewer differently, also where there is no diff', async () => {
  const project = brokenProject({});
  await createWorkspace(open(project), 'goal', { instructions: 'Do it' });
  for (const depth of ['quick', 'standard', 'deep'] as const)
    await verifyGoal({ ...requestFor(project), depth });
  expect(new Set(prompts(project, 'review')).size).toBe(3);
  expect(prompts(project, 'review')[0]).toContain('no record of what changed');
});

test('verify does not pass work whose protected files an agent changed', async () => {
  const project = brokenProject({ work: [{ write: { 'test/check.sh': 'true' }, claim: DONE }] });
  await run(project, { checks: [CHECK], protect: ['test'], maxIterations: 1 });
  await expect(verifyGoal(requestFor(project))).rejects.toThrow('test/check.sh was modified');
});

test('validate has a read-only agent judge the instructions with their checks', async () => {
  const project = brokenProject({ review: [{ verdict: 'fail', issues: ['Too vague'] }] });
  await createWorkspace(open(project), 'goal', {
    instructions: 'Make it nice',
    config: { checks: [CHECK] },
  });
  const { verdict, reportPath } = await validateGoal(requestFor(project));
  expect(verdict).toBe('fail');
  expect(project.read(reportPath)).toContain('- Too vague');
  expect(project.calls()).toMatchObject([
    {
      args: expect.arrayContaining(['Read,Grep,Glob']),
      prompt: expect.stringMatching(/Make it nice[^]*check\.sh` passes/),
    },
  ]);
});

test.each([validateGoal, verifyGoal])('no verdict is not a pass', async (judge) => {
  const project = brokenProject({ review: [{ say: 'Looks good' }] });
  await createWorkspace(open(project), 'goal', { instructions: 'Do it' });
  await expect(judge(requestFor(project))).rejects.toMatchObject({ code: 'NO_VERDICT' });
});

test('deleting a workspace removes its checkpoints, unless what comes before fails', async () => {
  const project = brokenProject({ work: [fixes] });
  await run(project);
  await expect(
    deleteWorkspace({ ...requestFor(project), before: () => Promise.reject(new Error('No room')) }),
  ).rejects.toThrow('No room');
  expect(await (await workspaceOf(project)).isComplete()).toBe(true);
  await deleteWorkspace(requestFor(project));
  expect(project.exists(WORKSPACE)).toBe(false);
  expect(project.git('for-each-ref', 'refs/claude-iterate')).toBe('');
});
