import { openWorkspace } from '@ci/workspace';
import { expect, test } from 'vitest';
import { runGoal } from '../src/index.js';
import { DONE, open } from './goal.js';
import { after, builds, CHAIN, called, plan, planProject, run, statuses } from './plan.js';

/** A run of CHAIN that was stopped after its second phase, with the calls so far forgotten. */
async function stoppedProject() {
  const project = planProject(CHAIN);
  expect((await run(project, { stopAt: after('2') })).outcome).toBe('interrupted');
  project.script({ work: [builds] });
  return project;
}

test('the same call carries on, and once it is done calls no agent', async () => {
  const project = await stoppedProject();
  await run(project);
  expect([(await run(project)).outcome, called(project)]).toEqual(['completed', '3']);
});

test('an inserted phase runs, and renumbered ones keep their state', async () => {
  const project = await stoppedProject();
  project.write({
    'PLAN.md': plan('Setup\nSet up.', 'Auth\nNew.', 'API\nAdd the API.', 'Docs\nWrite docs.'),
  });
  expect((await run(project)).warnings).not.toContain('changed');
  expect(called(project)).toBe('2 4');
});

test('a retitled phase is known by its id and text, and a reworded one is pointed out', async () => {
  const project = await stoppedProject();
  project.write({
    'PLAN.md': plan('Groundwork\nSet up.', 'API\nAdd two APIs.', 'Docs\nWrite docs.'),
  });
  expect((await run(project)).warnings).toMatch(
    /Phase 2: API has changed since it was done.*--from 2/,
  );
  expect(called(project)).toBe('3');
});

test('phases with one title, or none, are told apart by their text', async () => {
  const project = planProject('## Phase 1\nA\n## Phase 2: Test\nB');
  await run(project);
  project.write({
    'PLAN.md': '## Phase 1\nNew\n## Phase 2: Test\nNewer\n## Phase 3\nA\n## Phase 4: Test\nB',
  });
  await run(project);
  expect(called(project)).toBe('1 2 1 2');
});

test('a different plan is refused until a reset', async () => {
  const project = await stoppedProject();
  project.write({ 'PLAN.md': plan('Setup\nSet up.', 'Billing\nBill.'), 'other.md': CHAIN });
  await expect(run(project)).rejects.toMatchObject({ code: 'DIFFERENT_PLAN' });
  await expect(run(project, { file: 'other.md', name: 'plan' })).rejects.toThrow(
    'runs PLAN.md, not other.md',
  );
  await (await openWorkspace(open(project), 'plan')).resetIterations();
  await run(project);
  expect(called(project)).toBe('1 2');
});

test("a goal and a plan do not take each other's workspace", async () => {
  const project = await stoppedProject();
  const goal = (name: string) =>
    runGoal({ project: open(project), env: project.env, name, prompt: 'Do' });
  await expect(goal('plan')).rejects.toMatchObject({ code: 'DIFFERENT_KIND' });
  await goal('task');
  await expect(run(project, { name: 'task' })).rejects.toMatchObject({ code: 'DIFFERENT_KIND' });
});

test('from runs a phase and those after it, finished or not', async () => {
  const project = await stoppedProject();
  await expect(run(project, { from: '9' })).rejects.toMatchObject({
    hint: 'Give --from one of: 1, 2, 3',
  });
  await run(project, { from: '2' });
  expect(called(project)).toBe('2 3');
});

test('what from passed over stays so when the run is carried on', async () => {
  const project = planProject(CHAIN);
  await run(project, { from: '2', stopAt: after('2') });
  expect(await run(project)).toMatchObject({
    outcome: 'completed',
    reason: '2 phases done, 1 skipped',
  });
  expect(called(project)).toBe('2 3');
});

test('a phase that is marked done is skipped with a warning, unless from asks for it', async () => {
  const project = planProject(plan('A ✅', 'B'));
  expect((await run(project)).warnings).toContain('Skipping Phase 1: marked as done');
  expect(statuses(project)).toBe('skipped completed');
  await run(project, { from: '1' });
  expect(called(project)).toBe('2 1 2');
});

test('on a completed plan the checks run again, and reopen the phase that fails', async () => {
  const project = planProject(
    plan('A\n**Check:** `grep built p1`', 'B\n**Check:** `grep built p2`'),
  );
  await run(project);
  project.write({ p1: '' });
  expect((await run(project)).outcome).toBe('completed');
  expect(called(project)).toBe('1 2 1');
});

test.for([
  ['drops a phase', plan('A'), 'Phase 2 of PLAN.md was removed'],
  [
    'weakens a check',
    plan('A', 'B\n**Check:** `true`'),
    `["false"] after 1 to 'b', checks ["true"]`,
  ],
  ['marks a phase as done', plan('A', 'B ✅\n**Check:** `false`'), 'marked done'],
] as const)(
  'an agent that %s gains nothing by it, now or at the next start',
  async ([, edited, shown]) => {
    const project = planProject(plan('A', 'B\n**Check:** `false`'), {
      phases: { 1: [{ write: { 'PLAN.md': edited }, claim: DONE }] },
    });
    expect((await run(project, { maxAttempts: 1 })).outcome).toBe('failed');
    await expect(run(project)).rejects.toThrow(shown);
    expect((await run(project, { acceptChanges: true })).outcome).toBe('completed');
  },
);

test('an agent may tick off its own phase', async () => {
  const project = planProject(plan('A\n- [ ] x'), {
    work: [{ write: { 'PLAN.md': plan('A ✅\n- [x] x'), a: '' }, claim: DONE }],
  });
  await run(project);
  expect(await run(project)).toMatchObject({ outcome: 'completed', warnings: '' });
});

test.for(['PROGRESS.md', '.claudeloop/PROGRESS.md'])(
  "a first run picks up claudeloop's %s, by title",
  async (file) => {
    const progress = [
      '# Progress for PLAN.md',
      '### ✅ Phase 1: API\nStatus: completed\nAttempts: 2',
      '### ✅ Phase 2: Setup\nStatus: in_progress',
    ].join('\r\n');
    const project = planProject(CHAIN, {}, { [file]: progress });
    expect((await run(project)).warnings).toContain(`from claudeloop's ${file}: Phase 2`);
    expect([called(project), project.read(file)]).toEqual(['1 3', progress]);

    await (await openWorkspace(open(project), 'plan')).resetIterations();
    await run(project);
    expect(called(project)).toBe('1 3 1 2 3');
  },
);
