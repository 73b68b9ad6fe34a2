import { stopClock, until } from '@ci/testkit';
import { tellRun } from '@ci/workspace';
import { leaveNote, readSnapshot, request, withdraw } from '@ci/workspace/internal';
import { expect, test } from 'vitest';
import { Budget } from '../src/engine/budget.js';
import { stopRun } from '../src/index.js';
import { sleepUntil } from '../src/model/clock.js';
import {
  brokenProject,
  claimsDone,
  DONE,
  fixes,
  metadataOf,
  plods,
  prompts,
  run,
  WORKSPACE,
  workspaceOf,
} from './goal.js';
import { untilRecorded } from './plan.js';

const hangs = { hang: true, result: null };
const waitsForGo = { sh: 'until [ -e ../go ]; do sleep 0.02; done; echo more >> progress' };

test('a note answers a blocked run, reaches every later agent and the reviewer unredacted, and lasts until reset', async () => {
  const project = brokenProject({
    work: [{ claim: { complete: false, blockers: ['a key'] } }, plods, fixes],
  });
  await run(project, { stagnationThreshold: 1 });
  const workspace = await workspaceOf(project);
  leaveNote(workspace, 'Use sk-ant-0123456789 $(now)');
  expect((await run(project, { verify: true })).outcome).toBe('completed');
  expect(
    project.calls().map(({ prompt }) => prompt.includes('Use sk-ant-0123456789 $(now)')),
  ).toEqual([false, true, true, true]);
  expect(project.read(`${WORKSPACE}/events.jsonl`)).toContain('Use [redacted]');

  leaveNote(workspace, 'For the next run');
  await workspace.resetIterations();
  await run(project);
  expect(prompts(project).at(-1)).toMatch(/they stand\.\n\nFor the next run\n\n# How/);
});

test('a note that comes during the last attempt, or after it, is still acted on', async () => {
  const project = brokenProject({ work: [{ ...waitsForGo, claim: DONE }] });
  const running = run(project);
  await until(() => project.calls().length);
  leaveNote(await workspaceOf(project), 'Also this');
  project.write({ '../go': '' });
  await running;
  leaveNote(await workspaceOf(project), 'And that');
  await run(project);
  await run(project);
  expect(prompts(project).map((it) => it.match(/Also this|And that/g))).toEqual([
    null,
    ['Also this'],
    ['Also this', 'And that'],
  ]);
});

test('a restart begins the attempt again with the note, and costs no attempt', async () => {
  const project = brokenProject({ work: [hangs, fixes] });
  const running = run(project, { maxIterations: 1, delay: 1000 });
  await until(() => project.calls().length);
  const workspace = await workspaceOf(project);
  tellRun(workspace, 'Not like that', { now: true });
  expect((await running).outcome).toBe('completed');
  expect(prompts(project)[1]).toContain('Not like that');
});

test('a pause lets the attempt finish, and starts no other until it is withdrawn', async () => {
  const project = brokenProject({ work: [waitsForGo, claimsDone] });
  const running = run(project);
  await until(() => project.calls().length);
  const workspace = await workspaceOf(project);
  request(workspace, 'pause');
  project.write({ '../go': '' });
  await until(() => readSnapshot(workspace).run?.isPaused);
  expect(await metadataOf(project)).toMatchObject({ executionIterations: 1 });
  expect(project.calls()).toHaveLength(1);
  withdraw(workspace, 'pause');
  expect((await running).outcome).toBe('completed');
});

test('a stop interrupts the run, and no request outlives its start', async () => {
  const project = brokenProject({ work: [hangs, fixes] });
  const running = run(project);
  await until(() => project.calls().length);
  const workspace = await workspaceOf(project);
  request(workspace, 'pause');
  expect(await stopRun(workspace)).toEqual({ wasRunning: true, leftovers: 0, jobs: 0 });
  expect((await running).outcome).toBe('interrupted');
  expect((await run(project)).outcome).toBe('completed');
});

test('calls under way at once share what is left of the budget', async () => {
  const budget = new Budget(6);
  const shares: unknown[] = [];
  const spend = (slots: number) =>
    budget.spend({ slots: () => slots, isBegun: false }, async (share) => {
      shares.push(share);
      return { ending: { kind: 'finished' }, costUsd: 1.5, text: '', denials: [] };
    });
  await Promise.all([spend(3), spend(3), spend(3)]);
  await spend(1);
  expect(await spend(1)).toMatchObject({ ending: { kind: 'over-budget' } });
  expect(shares).toEqual([2, 2, 2, 1.5]);
});

test('a call waits until there is enough for it, and a step that has begun goes first', async () => {
  const budget = new Budget(1);
  const calls: string[] = [];
  const spend = (name: string, isBegun = false) =>
    budget.spend({ slots: () => 8, isBegun }, async (share) => {
      calls.push(`${name} ${share}`);
      return { ending: { kind: 'finished' }, costUsd: 0.2, text: '', denials: [] };
    });
  await Promise.all([spend('a'), spend('b'), spend('c'), spend('review', true)]);
  expect(calls).toEqual(['a 1', 'review 0.4', 'b 0.4', 'c 0.4']);
});

test('a wait ends by the clock, when the machine has slept through it', async () => {
  const moveClock = stopClock();
  const waiting = sleepUntil(Date.now() + 5 * 3_600_000, new AbortController().signal);
  moveClock(6 * 3_600_000);
  await expect(waiting).resolves.toBeUndefined();
});

test('a restart lets the check that has begun end, and begins no other', async () => {
  const project = brokenProject({ work: [claimsDone] });
  const running = run(project, {
    checks: [
      `mkdir ../begun && ${untilRecorded('"type":"note.received"')} && rmdir ../begun`,
      'echo >> ../runs',
    ],
    evidence: 'off',
    baseline: false,
  });
  await until(() => project.exists('../begun'));
  const workspace = await workspaceOf(project);
  tellRun(workspace, '- Not like that', { now: true });
  expect((await running).outcome).toBe('completed');
  expect([project.calls().length, project.read('../runs')]).toEqual([2, '\n']);
});

test('what is set aside for a call under way goes to no other', async () => {
  const budget = new Budget(4);
  const reserved = [budget.reserve(3), budget.reserve(3)];
  const shares: (number | undefined)[] = [];
  const spend = (reservedUsd?: number) =>
    budget.spend({ slots: () => 3, isBegun: true, reservedUsd }, async (shareUsd) => {
      shares.push(shareUsd);
      return { ending: { kind: 'finished' }, costUsd: 1, text: '', denials: [] };
    });
  await Promise.all([spend(reserved[0]), spend(), spend(reserved[1])]);
  expect(shares).toEqual([3, 1, 2]);
});
