import type { FileTree, TempProject } from '@ci/testkit';
import { expect, test } from 'vitest';
import { brokenProject, CHECK, DONE, fixes, prompts, run as runGoal } from './goal.js';
import { BRANCH, builds, CHAIN, called, plan, planProject, promptsOf, run } from './plan.js';

const GOAL = 'claude-iterate/goal';
const ON_BRANCH = { branch: true, checks: [CHECK], evidence: 'off' } as const;
const goal = (project: TempProject, more = {}) =>
  runGoal(project, { ...ON_BRANCH, checks: [CHECK], ...more });

function commit(project: TempProject, files: FileTree) {
  project.write(files);
  project.git('add', '--', ...Object.keys(files));
  project.git('commit', '--message=By a colleague');
}

const hasMain = (project: TempProject, branch: string) =>
  project.git('rev-list', `${branch}..main`) === '';

test('a completed run merges a base that has moved, proves the merge, and calls no agent', async () => {
  const project = brokenProject({ work: [fixes] });
  await goal(project);
  commit(project, { other: 'new' });
  const result = await goal(project);
  expect(result).toMatchObject({ outcome: 'completed', changes: { files: [{ path: 'answer' }] } });
  expect([project.calls().length, hasMain(project, GOAL)]).toEqual([1, true]);
  expect(result.events).toContainEqual(
    expect.objectContaining({
      type: 'check.finished',
      tree: project.git('rev-parse', `${GOAL}^{tree}`),
    }),
  );

  const tip = project.git('rev-parse', GOAL);
  await goal(project);
  expect(project.git('rev-parse', GOAL)).toBe(tip);
});

test('--no-sync leaves the branch behind, and says so', async () => {
  const project = brokenProject({ work: [fixes] });
  await goal(project);
  commit(project, { other: 'new' });
  const { warnings } = await goal(project, { sync: false });
  expect([hasMain(project, GOAL), warnings.join()]).toEqual([
    false,
    expect.stringContaining('lacks'),
  ]);
});

test('a base that moves during the run is merged, whatever is checked out by then', async () => {
  const git = 'git -C "$CLAUDE_ITERATE_PROJECT" -c user.name=a -c user.email=a@localhost';
  const sh = `touch "$CLAUDE_ITERATE_PROJECT/other"; ${git} add other; ${git} commit -qm Other; ${git} switch -qc mine; ${git} commit -q --allow-empty -m Mine`;
  const project = brokenProject({ work: [{ ...fixes, sh }] });
  expect((await goal(project)).outcome).toBe('completed');
  expect(project.git('log', '--format=%s', GOAL)).toMatch(/^Merge main(?![^]*Mine)[^]*Other/);
});

test('what was taken out of a rewritten base stays out, even if no commit is shared any more', async () => {
  const project = brokenProject({ work: [fixes] }, { mistake: 'oops' });
  await goal(project);
  project.git('rm', 'mistake');
  project.git('commit', '--amend', '--message=Begin again');
  expect(await goal(project)).toMatchObject({ outcome: 'completed', changes: { count: 1 } });
  project.git('merge', '--ff-only', GOAL);
  expect([project.exists('mistake'), project.read('answer')]).toEqual([false, 'right']);
});

test('a merge that breaks a check goes to the agent, and the branch waits for its proof', async () => {
  const project = brokenProject({ work: [fixes, { claim: { complete: false } }] });
  await goal(project);
  const proven = project.git('rev-parse', GOAL);
  commit(project, {
    'test/check.sh': 'grep -q right answer && test -e extra || { echo lacks extra; exit 1; }',
  });
  expect((await goal(project, { stagnationThreshold: 1 })).outcome).toBe('stalled');
  expect(project.git('rev-parse', GOAL)).toBe(proven);
  expect(prompts(project)[1]).toMatch(/merged with main[^]*lacks extra/);

  project.script({ work: [{ write: { extra: '' }, claim: DONE }] });
  expect(await goal(project)).toMatchObject({ outcome: 'completed', changes: { count: 2 } });
  expect(hasMain(project, GOAL)).toBe(true);
});

test('a check that fails on conflict markers is no evidence for their resolution, and freezes no test', async () => {
  const write = (text: string) => ({ 'lib.sh': `# ${text}\n`, 'test/lib.sh': `# ${text}\n` });
  const project = brokenProject(
    { work: ['ours', 'both'].map((it) => ({ write: write(it), claim: DONE })) },
    { ...write('old'), 'package.json': '{"scripts": {"test": "sh lib.sh && sh test/lib.sh"}}' },
  );
  const options = { branch: true, auto: true, sandbox: false, maxIterations: 3, verify: undefined };
  await runGoal(project, options);
  commit(project, write('theirs'));
  const { outcome, events } = await runGoal(project, options);
  expect(outcome).toBe('completed');
  expect(events.find(({ type }) => type === 'evidence.found')).toMatchObject({
    evidence: { seenBy: [], doubt: 'inconclusive' },
  });
  expect(project.calls().map(({ role }) => role)).toEqual(['work', 'review', 'work', 'review']);
});

test("a plan's conflict with its base is a step of its own, which outlasts a stop and keeps the base's edit of the plan", async () => {
  const resolves = { write: { p1: 'both\n' }, claim: DONE };
  const project = planProject(CHAIN, { phases: { 'catch-up-1': [resolves] } });
  const options = { branch: true, checks: ['test -e p1'], evidence: 'off' as const };
  await run(project, options);
  const shorter = plan('Setup\nSet up.', 'API\nAdd the API.');
  commit(project, { p1: 'theirs\n', 'PLAN.md': shorter });

  const stopped = await run(project, { ...options, stopAt: ({ type }) => type === 'step.added' });
  expect(stopped.outcome).toBe('interrupted');
  const result = await run(project, options);
  expect(result).toMatchObject({ outcome: 'completed', reason: '2 phases done, and 1 follow-up' });
  expect(called(project)).toBe('1 2 3 catch-up-1');
  expect(promptsOf(project, 'catch-up-1')[0]).toMatch(/merged with main[^]*- p1/);
  project.git('merge', '--ff-only', BRANCH);
  expect([project.read('p1'), project.read('PLAN.md')]).toEqual(['both\n', shorter]);
});

test('a base that conflicts again after every resolution is followed only three times', async () => {
  const git = 'git -C "$CLAUDE_ITERATE_PROJECT" -c user.name=a -c user.email=a@localhost';
  const sh = `echo "ours $$" > p1; echo "theirs $$" > "$CLAUDE_ITERATE_PROJECT/p1"; ${git} add p1; ${git} commit -qm Again`;
  const project = planProject(plan('One\nDo it.'), { work: [{ ...builds, sh }] });
  expect((await run(project, { branch: true, evidence: 'off' })).outcome).toBe('completed');
  expect(called(project)).toBe('1 catch-up-1 catch-up-2 catch-up-3');
});
