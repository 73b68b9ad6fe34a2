import { readdirSync } from 'node:fs';
import type { TempProject } from '@ci/testkit';
import { expect, test } from 'vitest';
import {
  brokenProject,
  CHECK,
  claimsDone,
  config,
  DONE,
  fixes,
  plods,
  prompts,
  run as runGoal,
  WORKSPACE,
} from './goal.js';
import { CHAIN, called, commits, planProject, run, statuses } from './plan.js';

const NIGHTLY = { fresh: true, branch: true, evidence: 'off' } as const;
const branches = (project: TempProject) =>
  project.git('for-each-ref', '--format=%(refname:short)', 'refs/heads/claude-iterate').split('\n');

test("each night begins from the base as it is, with a new budget, and keeps last night's branch unless it is merged", async () => {
  const project = brokenProject({
    work: [{ sh: 'echo $$ > stamp; echo done > "$CLAUDE_ITERATE_WORKSPACE/TODO.md"', claim: DONE }],
  });
  const night = () => runGoal(project, { ...NIGHTLY, maxCost: 0.3, maxIterations: 1 });
  await night();
  const first = project.git('rev-parse', 'claude-iterate/goal');
  project.git('commit', '--allow-empty', '--message=Today');
  project.git('switch', '--create', 'mine');
  project.git('commit', '--allow-empty', '--message=Mine');

  const second = await night();
  const [, dated = ''] = branches(project);
  expect(second).toMatchObject({
    outcome: 'completed',
    costUsd: 0.25,
    warnings: expect.arrayContaining([expect.stringContaining(dated)]),
  });
  expect([dated, project.git('rev-parse', dated)]).toEqual([
    expect.stringMatching(/goal-\d{8}-\d{6}$/),
    first,
  ]);
  expect(project.git('log', '-1', '--format=%s', 'claude-iterate/goal^')).toBe('Today');
  expect(prompts(project)[1]).not.toContain('Earlier iterations');

  project.git('switch', 'main');
  project.git('merge', '--squash', 'claude-iterate/goal');
  project.git('commit', '--message=Squashed');
  expect((await night()).outcome).toBe('completed');
  expect(branches(project)).toHaveLength(2);
});

test.for([true, false])('old runs do not pile up (branch: %s)', async (branch) => {
  const project = brokenProject({ work: [claimsDone] });
  const count = async () => {
    const { reason } = await runGoal(project, { ...NIGHTLY, branch });
    const files = readdirSync(project.path(WORKSPACE), { recursive: true }).length;
    const events = project.read(`${WORKSPACE}/events.jsonl`).split('\n').length;
    return [reason, files, events, project.git('rev-list', '--all', '--count')];
  };
  await count();
  const second = await count();
  expect(second[0]).toContain('There was nothing to change');
  expect(await count()).toEqual(second);
});

test('unfinished work is not built on, and is kept as a patch', async () => {
  const project = brokenProject({ work: [plods, fixes] });
  await runGoal(project, { ...NIGHTLY, maxIterations: 1 });
  expect((await runGoal(project, NIGHTLY)).changes?.files).toMatchObject([{ path: 'answer' }]);
  project.git('apply', `${WORKSPACE}/previous/unfinished-goal.diff`);
  expect(project.read('progress')).toBe('more\n');
});

test("a fresh start does not accept what last night's agent did to the checks, and changes nothing", async () => {
  const project = brokenProject(
    { work: [{ write: config({ checks: ['true'] }), claim: DONE }] },
    config({ checks: [CHECK] }),
  );
  await runGoal(project, { fresh: true, maxIterations: 1 });
  await expect(runGoal(project, { fresh: true })).rejects.toMatchObject({
    code: 'CHANGES_NOT_ACCEPTED',
  });
  expect(project.exists(`${WORKSPACE}/previous`)).toBe(false);
});

test('a plan runs all its phases again, and a stopped night is resumed and not begun anew', async () => {
  const project = planProject(CHAIN);
  await run(project, NIGHTLY);
  await run(project, { ...NIGHTLY, stopAt: ({ type }) => type === 'step.landed' });
  expect((await run(project, { evidence: 'off' })).outcome).toBe('completed');
  expect([called(project), commits(project).length]).toEqual(['1 2 3 1 2 3', 3]);
});

const FILES = { 'a.txt': 'good', 'b.txt': 'bad', 'c.txt': 'good' };
const EACH = {
  name: 'plan',
  each: { glob: '*.txt', prompt: 'Mend {{file}}' },
  checks: ['grep -q good {{file}}'],
  skipPassing: true,
};

test.for([{ branch: true }, { parallel: 3 }, {}])(
  '--skip-passing calls no agent for a file whose checks pass: %o',
  async (options) => {
    const project = planProject('', { work: [{ write: { 'b.txt': 'good' }, claim: DONE }] }, FILES);
    const result = await run(project, { ...EACH, ...options });
    expect(result).toMatchObject({
      outcome: 'completed',
      reason: '1 phase done, 2 skipped',
      verified: true,
    });
    expect([project.calls().length, statuses(project)]).toEqual([1, 'skipped completed skipped']);
    const all = project.git('log', '--branches', '--format=%s', '^main');
    expect(all.split('\n').filter(Boolean)).toHaveLength(
      'branch' in options || 'parallel' in options ? 1 : 0,
    );
  },
);

test("a skipped file that another's work breaks is mended after all", async () => {
  const phases = {
    1: [{ write: { 'a.txt': 'good' }, claim: DONE }],
    2: [{ write: { 'a.txt': 'bad', 'b.txt': 'good' }, claim: DONE }],
  };
  const project = planProject('', { phases }, FILES);
  expect([(await run(project, { ...EACH, branch: true })).outcome, called(project)]).toEqual([
    'completed',
    '2 1',
  ]);
});

test('--skip-passing is refused without files or without a check', async () => {
  const project = planProject(CHAIN, {}, FILES);
  await expect(run(project, { skipPassing: true })).rejects.toThrow('needs --each');
  await expect(run(project, { ...EACH, checks: [] })).rejects.toThrow('needs a check');
});
