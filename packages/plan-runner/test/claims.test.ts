import { plainProject, type Turn } from '@ci/testkit';
import { expect, test } from 'vitest';
import {
  brokenProject,
  CHECK,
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

test('a claim is rejected while a check fails, and the failure reaches the next prompt', async () => {
  const project = brokenProject({ work: [claimsDone, fixes] });
  const result = await run(project, { checks: [CHECK, 'true'], baseline: false });
  expect(result).toMatchObject({
    outcome: 'completed',
    verified: true,
    costUsd: 0.5,
    reason: '2 checks passed',
  });
  expect(prompts(project).map((prompt) => prompt.includes('expected right, got wrong'))).toEqual([
    false,
    true,
  ]);
  expect(await metadataOf(project)).toMatchObject({
    status: 'completed',
    executionIterations: 2,
    totalIterations: 2,
  });
  expect(await (await workspaceOf(project)).isComplete()).toBe(true);
});

test('a workspace whose claim was rejected is not complete', async () => {
  const project = brokenProject({ work: [claimsDone] });
  expect((await run(project, { checks: [CHECK] })).outcome).toBe('stalled');
  const workspace = await workspaceOf(project);
  expect((await workspace.getStatus()).complete).toBe(true);
  expect(await workspace.isComplete()).toBe(false);
});

test('prose is no claim, and repeated success with no change stalls at the threshold', async () => {
  const project = brokenProject({ work: [{ say: 'All done! TASK COMPLETE' }] });
  const result = await run(project, { checks: ['true'], stagnationThreshold: 3 });
  expect(result).toMatchObject({
    outcome: 'stalled',
    reason: expect.stringContaining('made no claim'),
  });
  expect(prompts(project)).toHaveLength(3);
  expect(prompts(project)[1]).toContain('wrote no status file');
  expect((await metadataOf(project)).status).toBe('in_progress');
});

test('a claim from an earlier attempt does not count, even when its file is touched', async () => {
  const project = brokenProject({
    work: [
      claimsDone,
      { write: { answer: 'right' } },
      { sh: 'touch -c "$CLAUDE_ITERATE_STATUS_FILE"' },
    ],
  });
  expect((await run(project, { checks: [CHECK] })).outcome).toBe('stalled');
});

test('a claim does not survive reset', async () => {
  const project = brokenProject({ work: [fixes, {}] });
  await run(project);
  await (await workspaceOf(project)).resetIterations();
  project.write({ [`${WORKSPACE}/.status.json`]: JSON.stringify(DONE) });
  expect(await run(project)).toMatchObject({ outcome: 'stalled', costUsd: 0.5 });
});

test('a claim from an agent that then crashed does not count', async () => {
  const project = brokenProject({ work: [{ ...fixes, exit: 1, result: null }] });
  expect((await run(project, { checks: [CHECK] })).outcome).toBe('failed');
});

test('a truncated status file is warned of and fed back; one with a BOM is read', async () => {
  const project = brokenProject({
    work: [{ claim: '{"complete": true, "summ' }, { claim: '\ufeff{"complete": true}' }],
  });
  const { outcome, warnings } = await run(project, { checks: ['true'] });
  expect(outcome).toBe('completed');
  expect(warnings).toEqual([expect.stringContaining('is not valid JSON')]);
  expect(prompts(project)[1]).toContain('could not be read');
});

test('with no check and no review, a completed run says that it is unverified', async () => {
  const result = await run(brokenProject({ work: [claimsDone] }));
  expect(result).toMatchObject({
    outcome: 'completed',
    verified: false,
    reason: expect.stringContaining('Unverified'),
  });
});

test.each<[string, Turn]>([
  ['project files, under the same words each time', { ...plods, say: 'Working on it' }],
  ['TODO.md', { sh: 'echo x >> "$CLAUDE_ITERATE_WORKSPACE/TODO.md"' }],
  ['working/', { sh: 'echo x >> "$CLAUDE_ITERATE_WORKSPACE/working/notes"' }],
  [
    'progress',
    {
      sh: 'echo "{\\"complete\\": false, \\"progress\\": {\\"completed\\": $CLAUDE_ITERATE_ATTEMPT}}" > "$CLAUDE_ITERATE_STATUS_FILE"',
    },
  ],
  [
    'a commit of its own',
    {
      sh: 'echo x >> answer; git add -A; git -c user.name=a -c user.email=a@localhost commit -qm x; git clean -fdq; git stash -uq',
    },
  ],
])('a change to %s is work, and the run goes on', async (_what, turn) => {
  const result = await run(brokenProject({ work: [turn] }), {
    stagnationThreshold: 1,
    maxIterations: 2,
  });
  expect(result).toMatchObject({
    outcome: 'limit',
    reason: expect.stringContaining('2 iterations'),
  });
});

test.each<[string, Turn, string[]]>([
  ['a change with worked: false', { ...plods, claim: { complete: false, worked: false } }, []],
  [
    'rewriting files as they were',
    { write: { answer: 'wrong' }, sh: 'touch "$CLAUDE_ITERATE_WORKSPACE/TODO.md"' },
    [],
  ],
  ['worked: true alone', { claim: { complete: false, worked: true } }, []],
  ['what a check writes', claimsDone, ['echo x >> coverage; false']],
])('%s is not work', async (_what, turn, checks) => {
  const project = brokenProject({ work: [turn] });
  expect((await run(project, { checks, mode: 'iterative' })).outcome).toBe('stalled');
  expect(project.calls()).toHaveLength(2);
});

test('a threshold of zero never stalls', async () => {
  expect((await run(brokenProject({}), { stagnationThreshold: 0, maxIterations: 3 })).outcome).toBe(
    'limit',
  );
});

const denied = {
  permission_denials: [{ tool_name: 'Bash', tool_input: { command: 'npm install' } }],
};

test('denials with no work block the run, naming the rule to add', async () => {
  expect(
    await run(brokenProject({ work: [{ result: denied }, {}] }), { allow: ['WebSearch'] }),
  ).toMatchObject({
    outcome: 'blocked',
    reason: expect.stringContaining("--allow 'Bash(npm install:*)'"),
    needs: { allow: ['WebSearch', 'Bash(npm install:*)'] },
  });
});

test('a denial beside real work is only a warning', async () => {
  const result = await run(brokenProject({ work: [{ ...fixes, result: denied }] }), {
    checks: [CHECK],
  });
  expect(result).toMatchObject({ outcome: 'completed', warnings: ['Denied: Bash npm install'] });
});

test('blockers with no work block the run, saying for what', async () => {
  const project = brokenProject({
    work: [{ claim: { complete: false, blockers: ['the database URL'] } }],
  });
  expect(await run(project)).toMatchObject({
    outcome: 'blocked',
    reason: expect.stringContaining('the database URL'),
  });
});

test('it works outside git, and makes no repository there', async () => {
  const project = brokenProject({ work: [fixes] }, {}, plainProject);
  const result = await run(project, { checks: [CHECK], protect: ['test'], verify: true });
  expect(result).toMatchObject({
    outcome: 'completed',
    changes: { files: [{ path: 'answer' }], count: 1 },
  });
  expect(prompts(project, 'review')[0]).toContain('+right');
  expect(project.exists('.git')).toBe(false);
});

test("the tree holds the agent's work and nothing of ours", async () => {
  const project = brokenProject({ work: [fixes] });
  await run(project, { checks: [CHECK], verify: true });
  expect(project.git('status', '--porcelain')).toBe('M answer');
  expect(project.git('rev-list', '--count', '--branches')).toBe('1');
});

test('a rule that is in force already is not suggested again', async () => {
  const result = await run(brokenProject({ work: [{ result: denied }] }), {
    allow: ['Bash(npm install:*)'],
  });
  expect(result).toMatchObject({
    outcome: 'blocked',
    hint: expect.stringContaining('Do that part yourself'),
  });
  expect(result.needs).toBeUndefined();
});

test('an allow rule that is not one is refused', async () => {
  await expect(run(brokenProject({}), { allow: ['node -e 1'] })).rejects.toThrow(
    'expected a rule such as',
  );
});
