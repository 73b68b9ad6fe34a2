import { rmSync } from 'node:fs';
import { plainProject, type TempProject } from '@ci/testkit';
import { expect, test } from 'vitest';
import { deleteWorkspace, undoRun } from '../src/index.js';
import { brokenProject, CHECK, DONE, fixes, open, plods, run as runGoal } from './goal.js';
import {
  after,
  BRANCH,
  builds,
  CHAIN,
  called,
  commits,
  plan,
  planProject,
  promptsOf,
  run,
  statuses,
  untilLanded,
} from './plan.js';

const TWO = plan('A', 'B\nDepends on: none');
const worktrees = (project: TempProject) => project.git('worktree', 'list').split('\n').length - 1;
const filesOn = (project: TempProject) =>
  project.git('ls-tree', '-r', '--name-only', BRANCH).split('\n');

/** Phase 2 writes its files only once phase 1 has landed, so it is the one that must merge. */
const late = (sh: string) => ({ sh: `${untilLanded('1')}; ${sh}`, claim: DONE });

test("phases run side by side, land a commit each, and leave the user's checkout alone", async () => {
  const meet = (other: string) => ({
    ...builds,
    sh: `${builds.sh}; cd "$HOME"; touch "$CLAUDE_ITERATE_STEP"; until [ -f ${other} ]; do sleep 0.05; done`,
  });
  const project = planProject(
    plan('A', 'B', 'C\nDepends on: 1', 'D\nDepends on: 2, 3\n**Check:** `cat p1 p2 p3`'),
    {
      phases: { 2: [meet('3')], 3: [meet('2')] },
    },
  );
  project.write({ staged: '', loose: '' });
  project.git('add', 'staged');
  const look = () => [
    project.read('.git/index'),
    project.git('--no-optional-locks', 'status', '-sb'),
    project.git('reflog'),
  ];
  const before = look();

  const { outcome, warnings } = await run(project, { parallel: 2 });
  expect(outcome).toBe('completed');
  expect(warnings).toContain('will lack your uncommitted changes to staged, loose');
  expect(commits(project).sort()).toEqual(['Phase 1: A', 'Phase 2: B', 'Phase 3: C', 'Phase 4: D']);
  expect(filesOn(project)).toEqual(['PLAN.md', 'p1', 'p2', 'p3', 'p4']);
  expect([look(), worktrees(project)]).toEqual([before, 0]);
});

test('a start warns of installed dependencies that no setup will put into the worktrees', async () => {
  const files = { '.gitignore': 'node_modules/\n', 'go.mod': '', 'vendor/committed': '' };
  const project = planProject(plan('A'), {}, files);
  project.write({ 'node_modules/tape/index.js': '' });
  const warningsOf = async (options: object) =>
    (await run(project, { branch: true, ...options })).warnings;
  expect(await warningsOf({})).not.toContain('--setup');
  expect(await warningsOf({ checks: ['true'] })).toMatch(/lack your node_modules, which .*--setup/);
  expect(await warningsOf({ checks: ['true'], setup: 'true' })).toBe('');
});

test('a phase starts when its own dependencies have landed, not when its round has', async () => {
  const project = planProject(plan('A', 'B\nDepends on: none', 'C'), {
    phases: { 1: [{ ...builds, sh: untilLanded('3') }] },
  });
  await run(project, { parallel: 2 });
  expect(commits(project)).toEqual(['Phase 2: B', 'Phase 3: C', 'Phase 1: A']);
});

test('a conflict goes back to its agent at no cost, and markers never land', async () => {
  const project = planProject(
    TWO,
    {
      phases: {
        1: [{ write: { f: 'one\n' }, claim: DONE }],
        2: [late('echo two > f'), builds, { write: { f: 'both\n' }, claim: DONE }],
      },
    },
    { f: 'none\n' },
  );
  expect((await run(project, { parallel: 2, maxAttempts: 2 })).outcome).toBe('completed');
  const [, second, third] = promptsOf(project, '2');
  expect(second).toMatch(/gained Phase 1: A[^]*could not merge[^]*- f\n/);
  expect(third).toContain('conflicts are open in f');
  expect(project.git('log', '--format=', '-p', BRANCH)).not.toContain('<<<<<<<');
  expect([project.git('show', `${BRANCH}:f`), commits(project).length]).toEqual(['both', 2]);
});

test('a shared check that fails only after merging goes back too, at no cost', async () => {
  const project = planProject(TWO, {
    phases: { 2: [late('touch bad'), { sh: 'mv bad good', claim: DONE }] },
  });
  const checks = ['! ls p1 bad'];
  expect((await run(project, { parallel: 2, maxAttempts: 1, checks })).outcome).toBe('completed');
  expect(promptsOf(project, '2')[1]).toMatch(/merged in[^]*The check `! ls p1 bad` failed/);
  expect(filesOn(project)).toEqual(['PLAN.md', 'good', 'p1']);
});

test("a landed phase's own check is left to the final proof, which reopens that phase", async () => {
  const project = planProject(plan('A\n**Check:** `! ls bad`', 'B\nDepends on: none'), {
    phases: { 1: [builds, { sh: 'mv bad good', claim: DONE }], 2: [late('touch bad')] },
  });
  expect((await run(project, { parallel: 2, maxAttempts: 1 })).outcome).toBe('completed');
  expect(promptsOf(project, '1')[1]).toContain('The check `! ls bad` failed');
  expect(filesOn(project)).toEqual(['PLAN.md', 'good', 'p1']);
});

test('unproven work stays in its worktree for the next start, until the workspace is deleted', async () => {
  const project = planProject(CHAIN, { phases: { 2: [plods, builds], 3: [plods] } });
  await run(project, { branch: true, maxAttempts: 1 });
  expect([commits(project), worktrees(project)]).toEqual([['Phase 1: Setup'], 1]);
  await run(project, { maxAttempts: 1 });
  expect(filesOn(project)).toEqual(['PLAN.md', 'p1', 'p2', 'progress']);

  const request = { project: open(project), name: 'plan', env: project.env };
  await expect(undoRun(request)).rejects.toThrow('works on a branch');
  await deleteWorkspace(request);
  expect([commits(project).length, worktrees(project)]).toEqual([2, 0]);
  expect(project.git('for-each-ref', 'refs/claude-iterate')).toBe('');
});

test("an agent's own commits become one, and what only setup and checks wrote is left out", async () => {
  const commit = 'git add p1 && git -c user.name=a -c user.email=a@localhost commit -qm mine';
  const project = planProject(plan('A'), {
    work: [{ sh: `cp installed p1; ${commit}`, claim: DONE }],
  });
  await run(project, { branch: true, setup: 'echo x > installed', checks: ['touch coverage'] });
  expect([commits(project), filesOn(project)]).toEqual([['Phase 1: A'], ['PLAN.md', 'p1']]);
});

test('a setup command that fails ends the run before an agent is paid for', async () => {
  const project = planProject(CHAIN);
  const { outcome, reason } = await run(project, {
    branch: true,
    setup: 'echo no registry; false',
  });
  expect([outcome, called(project)]).toEqual(['error', '']);
  expect(reason).toContain('no registry');
});

test('protected files are held to in a worktree', async () => {
  const project = planProject(
    plan('A'),
    { work: [{ write: { spec: 'weak' }, claim: DONE }] },
    { spec: 'strict' },
  );
  const { outcome } = await run(project, { branch: true, protect: ['spec'], maxAttempts: 1 });
  expect([outcome, commits(project)]).toEqual(['failed', []]);
  await expect(run(project)).rejects.toMatchObject({ code: 'CHANGES_NOT_ACCEPTED' });
});

test('a goal works on a branch too', async () => {
  const project = brokenProject({ work: [plods, fixes] });
  expect((await runGoal(project, { branch: true, checks: [CHECK], verify: true })).outcome).toBe(
    'completed',
  );
  expect(commits(project, 'claude-iterate/goal')).toEqual(['Make the answer right']);
  expect([project.read('answer'), project.git('show', 'claude-iterate/goal:answer')]).toEqual([
    'wrong',
    'right',
  ]);
  expect((await runGoal(project)).outcome).toBe('completed');
  expect(project.calls('work')).toHaveLength(2);
});

test('a run takes over no branch, needs a repository, and does not change its place midway', async () => {
  const project = planProject(CHAIN);
  project.git('branch', BRANCH);
  await expect(run(project, { branch: true })).rejects.toMatchObject({ code: 'BRANCH_EXISTS' });
  await run(project, { stopAt: after('1') });
  await expect(run(project, { parallel: 2 })).rejects.toMatchObject({ code: 'DIFFERENT_PLACE' });
  await expect(run(plainProject({ 'PLAN.md': CHAIN }), { parallel: 2 })).rejects.toMatchObject({
    code: 'NO_REPOSITORY',
  });
});

test('a branch that is checked out or rewritten is not built on, and a deleted one comes back', async () => {
  const project = planProject(CHAIN);
  await run(project, { branch: true, stopAt: after('1') });
  project.git('switch', BRANCH);
  await expect(run(project)).rejects.toMatchObject({ code: 'BRANCH_CHECKED_OUT' });
  project.git('commit', '--amend', '-m', 'Other');
  project.git('switch', 'main');
  await expect(run(project)).rejects.toThrow('was rewritten');
  project.git('branch', '-D', BRANCH);
  await run(project);
  expect([commits(project).length, called(project)]).toEqual([3, '1 2 3']);
});

test('a worktree that is gone is made again', async () => {
  const project = planProject(plan('A'), { work: [plods, builds] });
  await run(project, { branch: true, maxAttempts: 1 });
  rmSync(project.calls()[0]?.cwd ?? '', { recursive: true });
  expect((await run(project)).warnings).toContain('is gone');
  expect([statuses(project), worktrees(project)]).toEqual(['completed', 0]);
});

test('the files of a repository that an agent has made land, and so does a lock file that a check updates', async () => {
  const project = planProject(
    plan('A'),
    { work: [{ sh: 'git init -q app; touch app/a.js', claim: DONE }] },
    { lock: 'old' },
  );
  await run(project, { branch: true, checks: ['echo new > lock'] });
  expect([filesOn(project), project.git('show', `${BRANCH}:lock`)]).toEqual([
    ['PLAN.md', 'app/a.js', 'lock'],
    'new',
  ]);
});

test.for([
  ['markers that were moved', 'echo one > f', 'mv f g'],
  ["a file that git moved out of a folder's way", 'mkdir f; touch f/a', 'true'],
])('%s keep a conflict open', async ([, first = '', last = '']) => {
  const project = planProject(TWO, {
    phases: {
      1: [{ sh: first, claim: DONE }],
      2: [late('echo two > f'), { sh: last, claim: DONE }],
    },
  });
  expect((await run(project, { parallel: 2, maxAttempts: 1 })).reason).toContain(
    'conflicts are open',
  );
  expect(commits(project)).toEqual(['Phase 1: A']);
});

test("once the branch is merged, a new phase builds on the user's later commits", async () => {
  const project = planProject(plan('A'));
  await run(project, { branch: true });
  project.git('merge', BRANCH);
  project.write({ 'PLAN.md': plan('A', 'B'), fix: '' });
  project.git('add', '.');
  project.git('commit', '-m', 'Fix');
  await run(project);
  expect([commits(project), filesOn(project)]).toEqual([
    ['Phase 2: B'],
    ['PLAN.md', 'fix', 'p1', 'p2'],
  ]);
});

test('--base names the branch that the work starts from, and a run keeps the one that it began with', async () => {
  const project = brokenProject({ work: [plods, fixes] });
  project.git('switch', '--create', 'release');
  project.git('commit', '--allow-empty', '--message=Release');
  await expect(runGoal(project, { base: 'none' })).rejects.toThrow("There is no branch 'none'");
  await runGoal(project, { base: 'main', maxIterations: 1 });
  await expect(runGoal(project, { base: 'release' })).rejects.toThrow('began from main');
  await runGoal(project, { maxIterations: 2 });
  expect(project.git('rev-parse', 'claude-iterate/goal~1')).toBe(project.git('rev-parse', 'main'));
});
