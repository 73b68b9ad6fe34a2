import type { RunEvent } from '@ci/schema';
import { plainProject, usageLimit } from '@ci/testkit';
import { openWorkspace } from '@ci/workspace';
import { leaveNote } from '@ci/workspace/internal';
import { expect, test } from 'vitest';
import { previewPlan, undoRun, workspaceNameOf } from '../src/index.js';
import { DONE, open, plods } from './goal.js';
import {
  builds,
  CHAIN,
  called,
  plan,
  planProject,
  promptsOf,
  run,
  statuses,
  WORKSPACE,
} from './plan.js';

test('each phase gets a fresh agent, with its own text, the context and what it builds on', async () => {
  const project = planProject(`# Shop\nUse tabs.\n\n${CHAIN}`, {
    phases: { 1: [{ write: { 'db.js': '' }, claim: { complete: true, summary: 'Made the db.' } }] },
  });
  expect(await run(project, { verify: false })).toMatchObject({
    outcome: 'completed',
    verified: false,
    costUsd: 0.75,
  });
  expect(called(project)).toBe('1 2 3');
  const [prompt] = promptsOf(project, '2');
  expect(prompt).toMatch(
    /Add the API[^]*Use tabs[^]*Phase 1: Setup\. Made the db\. Changed: db\.js/,
  );
  expect(prompt).not.toMatch(/Set up\.|Write docs/);
  expect(new Set(project.calls().map(({ env }) => env.CLAUDE_ITERATE_STATUS_FILE)).size).toBe(3);
  expect(project.git('status', '--short')).toBe('?? db.js\n?? p2\n?? p3');
});

test('a phase that uses up its attempts holds back its dependents only, and gets fresh ones next time', async () => {
  const project = planProject(plan('A', 'B', 'C\nDepends on: none'), {
    phases: { 1: [plods, plods, builds] },
  });
  const first = await run(project, { maxAttempts: 2 });
  expect([first.outcome, statuses(project)]).toEqual(['failed', 'failed pending completed']);
  expect(first.reason).toMatch(/^Phase 1: A\. It was not done in 2 attempts/);
  expect((await run(project)).outcome).toBe('completed');
  expect(called(project)).toBe('1 1 3 1 2');
});

test('a crash is retried after a backoff, and a usage limit costs no attempt', async () => {
  const project = planProject(plan('A'), {
    work: [usageLimit(0), { result: null, exit: 1 }, builds],
  });
  const { outcome, events } = await run(project, { maxAttempts: 2 });
  const decisions = events.flatMap((it) =>
    it.type === 'attempt.finished' ? it.decision.kind : [],
  );
  expect([outcome, decisions]).toEqual(['completed', ['wait', 'retry', 'done']]);
});

test("a phase must pass its own checks, the plan's and the user's", async () => {
  const markdown = `## Validation Commands\n- \`test -f b\`\n\n${plan('A\n**Check:** `test -f a`')}`;
  const work = ['a', 'b', 'c'].map((name) => ({ write: { [name]: '' }, claim: DONE }));
  const project = planProject(markdown, { work });
  expect(await run(project, { checks: ['test -f c'] })).toMatchObject({
    outcome: 'completed',
    verified: true,
  });
  expect(promptsOf(project, '1')[2]).toContain('The check `test -f c` failed');
});

test('phases are reviewed only with verify, each on its own diff', async () => {
  const project = planProject(plan('A', 'B'));
  expect(await run(project, { verify: true })).toMatchObject({ verified: true });
  const [, second] = project.calls('review');
  expect(second?.prompt).toContain('b/p2');
  expect(second?.prompt).not.toContain('b/p1');
});

test("PROGRESS.md is kept in claudeloop's layout", async () => {
  const project = planProject(CHAIN, { phases: { 2: [plods] } });
  await run(project, { maxAttempts: 1 });
  expect(
    project.read(`${WORKSPACE}/PROGRESS.md`).replace(/\d{4}-[\d: -]+/g, 'T'),
  ).toContain(`# Progress for PLAN.md
Last updated: T

## Status Summary
- Total phases: 3
- Completed: 1
- In progress: 0
- Pending: 1
- Failed: 1

## Phase Details

### ✅ Phase 1: Setup
Status: completed
Started: T
Completed: T
Attempts: 1
Summary: Done

### ❌ Phase 2: API
Status: failed
Started: T
Attempts: 1
Depends on: Phase 1 ✅
Reason: `);
});

test('a progress file in the project is no work, and never replaces another kind of file', async () => {
  const project = planProject(plan('A'), { work: [{}] }, { 'NOTES.md': 'Mine' });
  await expect(run(project, { progress: 'NOTES.md' })).rejects.toMatchObject({
    code: 'FILE_EXISTS',
  });
  expect(await run(project, { progress: 'out/P.md' })).toMatchObject({
    outcome: 'stalled',
    changes: { count: 0 },
  });
  expect(project.read('out/P.md')).toContain('Status: failed');
});

test('a preview writes nothing, and says what parallel would save', async () => {
  const project = plainProject({
    'docs/Auth.md': plan('A', 'B', 'C\nDepends on: 1', 'D\nDepends on: 2, 3'),
  });
  expect(await previewPlan({ project: open(project), file: 'docs/Auth.md' })).toMatchObject({
    name: 'docs-auth',
    pace: { parallel: 1, rounds: 4 },
    quickest: { parallel: 2, rounds: 3 },
  });
  expect(project.exists('claude-iterate')).toBe(false);
});

test('files whose names have no ASCII still get workspaces of their own', () => {
  const project = open(plainProject());
  expect(workspaceNameOf(project, '計画.md')).toMatch(/^plan-\w{6}$/);
  expect(workspaceNameOf(project, '計画.md')).not.toBe(workspaceNameOf(project, '設計.md'));
});

test('undo returns to after a phase, and those after it run again', async () => {
  const project = planProject(CHAIN);
  const undo = (to: string) =>
    undoRun({ project: open(project), name: 'plan', env: project.env, to });
  await run(project);
  await undo('start');
  expect(await undo('1')).toMatchObject({ to: { label: 'Phase 1' }, files: [{ path: 'p1' }] });
  expect([statuses(project), project.exists('p2')]).toEqual(['completed pending pending', false]);
  await run(project);
  expect(called(project)).toBe('1 2 3 2 3');
  await expect(undo('9')).rejects.toMatchObject({ hint: 'Give --to one of: start, 1, 2, 3' });
});

test.for([false, true])(
  'a phase that a later one breaks is reopened before the end, once (branch: %s)',
  async (branch) => {
    const outcomeWith = async (check: string) => {
      const project = planProject(
        plan('A\n**Check:** `test -f p1`', `B\n**Check:** \`${check}\``),
        {
          phases: { 2: [{ sh: 'rm p1', claim: DONE }] },
        },
      );
      return `${(await run(project, { branch })).outcome} ${called(project)}`;
    };
    expect(await outcomeWith('true')).toBe('completed 1 2 1');
    expect(await outcomeWith('! test -f p1')).toBe('failed 1 2 1');
  },
);

test('a note that comes while a phase works costs it no attempt', async () => {
  const project = planProject(plan('A'));
  const tell = async () => leaveNote(await openWorkspace(open(project), 'plan'), 'Use tabs');
  const stopAt = (event: RunEvent) => {
    if (event.type === 'attempt.started' && event.attempt === 1) void tell();
    return false;
  };
  expect((await run(project, { maxAttempts: 1, stopAt })).outcome).toBe('completed');
  expect(promptsOf(project, '1')[1]).toContain('Use tabs');
});
