import { readdirSync } from 'node:fs';
import { createWorkspace } from '@ci/workspace';
import { expect, test } from 'vitest';
import { previewGoal } from '../src/index.js';
import {
  brokenProject,
  CHECK,
  claimsDone,
  DONE,
  fixes,
  metadataOf,
  open,
  plods,
  prompts,
  roles,
  run,
  WORKSPACE,
  workspaceOf,
} from './goal.js';

const INSTRUCTIONS = `${WORKSPACE}/INSTRUCTIONS.md`;

test('a completed run only checks again, with no agent call', async () => {
  const project = brokenProject({ work: [fixes] });
  await run(project, { checks: ['echo x >> ../runs'], verify: true, baseline: false });
  expect(await run(project, { verify: true })).toMatchObject({
    outcome: 'completed',
    verified: true,
    costUsd: 0.5,
  });
  expect(roles(project)).toEqual(['work', 'review']);
  expect(project.read('../runs')).toBe('x\nx\n');
});

test('a completed run reopens when a check fails, and the agent is told why', async () => {
  const project = brokenProject({ work: [fixes] });
  await run(project, { checks: [CHECK] });
  project.write({ answer: 'broken since' });
  expect((await run(project)).outcome).toBe('completed');
  expect(prompts(project)[1]).toContain('got broken since');
});

test('a completed run reopens when its instructions change, under the same command', async () => {
  const project = brokenProject({ work: [fixes, plods] });
  await run(project);
  project.write({ [INSTRUCTIONS]: 'And add docs' });
  expect((await run(project, { maxIterations: 2 })).outcome).toBe('limit');
  expect(prompts(project)[1]).toContain('And add docs');
  expect(await (await workspaceOf(project)).isComplete()).toBe(false);
});

test('checks and rules are remembered until flags replace them', async () => {
  const project = brokenProject({ work: [claimsDone] });
  await run(project, { checks: [CHECK], allow: ['WebSearch'], stagnationThreshold: 1 });
  expect((await run(project)).outcome).toBe('stalled');
  expect(project.calls()[1]?.args).toEqual(expect.arrayContaining([`Bash(${CHECK})`, 'WebSearch']));
  expect((await run(project, { checks: ['true'] })).outcome).toBe('completed');
});

test('each start has a fresh stall count, while iterations and cost add up', async () => {
  const project = brokenProject({});
  await run(project);
  expect(await run(project)).toMatchObject({ outcome: 'stalled', costUsd: 1 });
  expect(project.calls().map(({ env }) => env.CLAUDE_ITERATE_ATTEMPT)).toEqual([
    '1',
    '2',
    '3',
    '4',
  ]);
});

test('the iteration limit holds across starts, until reset', async () => {
  const project = brokenProject({ work: [plods] });
  await run(project, { maxIterations: 1 });
  expect(await run(project)).toMatchObject({ outcome: 'limit', needs: { maxIterations: 2 } });
  expect(project.calls()).toHaveLength(1);
  await (await workspaceOf(project)).resetIterations();
  expect(await run(project)).toMatchObject({ outcome: 'limit', costUsd: 0.25 });
  expect(project.calls()).toHaveLength(2);
});

test('a different prompt is refused until reset, which keeps the old one', async () => {
  const project = brokenProject({ work: [fixes] });
  await run(project);
  await expect(run(project, { prompt: 'Another' })).rejects.toMatchObject({
    code: 'DIFFERENT_PROMPT',
    hint: expect.stringContaining('reset goal'),
  });
  await (await workspaceOf(project)).resetIterations();
  await run(project, { prompt: 'Another' });
  const copies = readdirSync(project.path(WORKSPACE)).filter((name) =>
    name.startsWith('INSTRUCTIONS'),
  );
  expect(copies.sort().map((name) => project.read(`${WORKSPACE}/${name}`))).toEqual([
    'Make the answer right',
    'Another',
  ]);
});

test.each(['agent.finished', 'check.finished', 'review.started'])(
  'a run interrupted at %s does not repeat the work',
  async (type) => {
    const project = brokenProject({ work: [fixes] });
    const start = { checks: [CHECK, 'true'], verify: true };
    expect((await run(project, { ...start, stopAt: (event) => event.type === type })).outcome).toBe(
      'interrupted',
    );
    expect((await run(project, start)).outcome).toBe('completed');
    expect(roles(project)).toEqual(['work', 'review']);
  },
);

test('a claim that awaited proof lapses when the instructions change', async () => {
  const project = brokenProject({ work: [fixes, {}] });
  await run(project, { checks: [CHECK], stopAt: (event) => event.type === 'agent.finished' });
  project.write({ [INSTRUCTIONS]: 'Something else' });
  expect((await run(project)).outcome).toBe('stalled');
});

test('an interrupted agent costs no attempt', async () => {
  const project = brokenProject({ work: [{ say: 'Thinking', hang: true, result: null }, fixes] });
  expect((await run(project, { stopAt: (event) => event.type === 'activity' })).outcome).toBe(
    'interrupted',
  );
  expect((await run(project, { maxIterations: 1 })).outcome).toBe('completed');
});

async function imported(metadata: object, claim: object) {
  const project = brokenProject({ work: [fixes] });
  const workspace = await createWorkspace(open(project), 'goal', {
    instructions: 'Make the answer right',
  });
  await workspace.updateMetadata({
    setupIterations: 1,
    executionIterations: 4,
    totalIterations: 5,
    ...metadata,
  });
  project.write({ [`${WORKSPACE}/.status.json`]: JSON.stringify(claim) });
  return project;
}

test("iterations count on top of an imported workspace's, whose old claim does not count", async () => {
  const project = await imported({}, DONE);
  await run(project);
  expect(project.calls()[0]?.env.CLAUDE_ITERATE_ATTEMPT).toBe('5');
  expect(await metadataOf(project)).toMatchObject({
    setupIterations: 1,
    executionIterations: 5,
    totalIterations: 6,
  });
});

test('an imported workspace that was completed stays so only while its checks pass', async () => {
  const project = await imported({ status: 'completed' }, DONE);
  expect(await run(project)).toMatchObject({ outcome: 'completed', verified: false, costUsd: 0 });
  expect(await run(project, { checks: [CHECK] })).toMatchObject({
    outcome: 'completed',
    verified: true,
    costUsd: 0.25,
  });
});

test('a preview writes nothing', async () => {
  const project = brokenProject({});
  const preview = await previewGoal({
    project: open(project),
    name: 'goal',
    prompt: '# Fix it\n\nSoon',
    options: { checks: [CHECK] },
  });
  expect(preview).toMatchObject({
    steps: [{ id: 'goal', title: 'Fix it', dependsOn: [], checks: [CHECK] }],
    warnings: [],
  });
  expect(project.exists('claude-iterate')).toBe(false);
});
