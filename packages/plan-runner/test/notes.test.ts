import { type TempProject, until } from '@ci/testkit';
import { openWorkspace, type TellOptions, tellRun } from '@ci/workspace';
import { expect, test } from 'vitest';
import { brokenProject, DONE, fixes, open, prompts, roles, run as runGoal } from './goal.js';
import { command, gives, pipelineProject, prompt, run as runPipeline, takes } from './pipeline.js';
import {
  builds,
  CHAIN,
  called,
  commits,
  plan,
  planProject,
  promptsOf,
  run,
  statuses,
  untilRecorded,
} from './plan.js';

const asks = { claim: { complete: false, worked: false, blockers: ['Which port?'] } };
const waitsForNote = { sh: `${untilRecorded('note.received')}; ${builds.sh}`, claim: DONE };
const amends = { sh: 'echo amended >> p1', claim: DONE };
const SIDE_BY_SIDE = {
  parallel: 2,
  independent: true,
  evidence: 'off',
  stagnationThreshold: 1,
} as const;

async function tell(project: TempProject, text: string, options?: TellOptions, name = 'plan') {
  tellRun(await openWorkspace(open(project), name), text, options);
}

test.for([{ parallel: 2 }, { parallel: 1, branch: true }])(
  'an answer goes to the blocked phase of a live plan, and voids no other attempt: %o',
  async (options) => {
    const project = planProject(plan('A\nDo a.', 'B\nDo b.', 'C\nDo c.\n**Depends on:** Phase 1'), {
      phases: { 1: [asks, builds], 2: [waitsForNote] },
    });
    const running = run(project, { ...SIDE_BY_SIDE, ...options });
    await until(() => project.calls().length === 2 && statuses(project).startsWith('blocked'));
    await tell(project, 'Port 8080');
    expect((await running).outcome).toBe('completed');
    const got = (id: string) => promptsOf(project, id).map((it) => it.includes('Port 8080'));
    expect(['1', '2', '3'].map(got)).toEqual([[false, true], [false], [true]]);
  },
);

test('a note that comes while an attempt is about to block gives that step another', async () => {
  const project = planProject(plan('A\nDo a.'), {
    work: [{ ...asks, sh: untilRecorded('note.received') }, builds],
  });
  const running = run(project, SIDE_BY_SIDE);
  await until(() => project.calls().length);
  await tell(project, 'Port 8080');
  expect([(await running).outcome, called(project)]).toEqual(['completed', '1 1']);
});

test('--step reaches that phase alone, and with --now restarts no other', async () => {
  const waits = { sh: `${untilRecorded('step.landed')}; ${builds.sh}`, claim: DONE };
  const project = planProject(CHAIN, {
    phases: { 1: [{ hang: true, result: null }, builds], 2: [waits] },
  });
  const running = run(project, SIDE_BY_SIDE);
  await until(() => project.calls().length === 2);
  await expect(tell(project, 'x', { step: '9' })).rejects.toMatchObject({
    hint: 'Give --step one of: 1, 2, 3',
  });
  await tell(project, 'Use tabs', { step: 'Phase 1', now: true });
  expect((await running).outcome).toBe('completed');
  expect(
    project.calls().flatMap(({ step, prompt }) => (prompt.includes('Use tabs') ? step : [])),
  ).toEqual(['1']);
  expect(project.calls()).toHaveLength(4);
});

test('a note that no agent has read by the end is a step, and the reviewer of the attempt that missed it is not told', async () => {
  const project = planProject(plan('A\nDo a.'), {
    phases: { 1: [waitsForNote], 'feedback-1': [amends] },
  });
  const running = run(project, { ...SIDE_BY_SIDE, verify: true });
  await until(() => project.calls().length);
  await tell(project, 'Add a line');
  expect((await running).outcome).toBe('completed');
  expect(called(project)).toBe('1 feedback-1');
  expect(prompts(project, 'review').map((it) => it.includes('Add a line'))).toEqual([false, true]);
});

test.for([true, false])(
  'feedback on a finished plan has every check, and must convince a reviewer (branch: %s)',
  async (branch) => {
    const markdown = plan(
      'A\n- [ ] Do a.\n\n**Check:** `test -s p1`',
      'B\n- [ ] Do b.\n\n**Check:** `test -s p$CLAUDE_ITERATE_STEP`',
    );
    const project = planProject(markdown);
    const options = { branch, evidence: 'off', verify: false, tick: true } as const;
    await run(project, options);
    project.script({
      work: [{ sh: ': > p2', claim: DONE }, { sh: 'echo built > p2', claim: DONE }, amends],
      review: [{ verdict: 'fail', issues: ['p1 is as it was'] }, { verdict: 'pass' }],
    });
    await tell(project, 'Amend the first file', { step: '1' });
    const result = await run(project, options);
    expect(result).toMatchObject({
      outcome: 'completed',
      reason: '2 phases done, and 1 follow-up',
      warnings: expect.not.stringContaining('tick'),
    });
    expect(roles(project)).toEqual(['work', 'work', 'review', 'work', 'review']);
    expect(prompts(project)[0]).toMatch(
      /About Phase 1: A:\nAmend the first file[^]*may change the work of any phase/,
    );
    expect(prompts(project, 'review')[0]).toContain('Amend the first file');
    expect(branch && commits(project).at(-1)).toBe(branch && 'Feedback 1: Amend the first file');

    await tell(project, 'Once more');
    await run(project, options);
    await run(project, options);
    expect(called(project)).toBe('feedback-1 feedback-1 feedback-1 feedback-2');
  },
);

test('feedback that is ignored does not complete', async () => {
  const project = planProject(CHAIN);
  await run(project, { branch: true });
  project.script({ work: [{ claim: DONE }], review: [{ verdict: 'fail' }] });
  await tell(project, 'Rename it');
  expect(await run(project)).toMatchObject({ outcome: 'failed', verified: false });
  expect(commits(project)).toHaveLength(3);
});

test('comments on the result go to no phase of a plan that is still under way', async () => {
  const project = planProject(CHAIN, { phases: { 1: [waitsForNote] } });
  const running = run(project, { evidence: 'off' });
  await until(() => project.calls().length);
  await tell(project, 'About a line', { isFeedback: true });
  await running;
  expect(called(project)).toBe('1 2 3 feedback-1');
  expect(prompts(project).map((it) => it.includes('About a line'))).toEqual([
    false,
    false,
    false,
    true,
  ]);
});

test('a goal that a note reopens is reviewed against it', async () => {
  const project = brokenProject({ work: [fixes] });
  await runGoal(project, { evidence: 'off' });
  await tell(project, 'Say why', {}, 'goal');
  await runGoal(project, { evidence: 'off' });
  expect(roles(project)).toEqual(['work', 'work', 'review']);
  expect(prompts(project, 'review')[0]).toContain('Say why');
});

test("a note for a pipeline's step runs it again with its dependents, and one for a command is refused", async () => {
  const project = pipelineProject(
    [prompt('a', gives('output/a')), prompt('b', takes('a')), prompt('c'), command('d', 'true')],
    {},
    { work: [{ sh: 'echo a > output/a' }] },
  );
  const { id } = await runPipeline(project);
  await expect(tell(project, 'x', { step: 'd' }, 'flow')).rejects.toThrow('no agent would read it');
  await tell(project, 'Shorter', { step: 'a' }, 'flow');
  expect((await runPipeline(project, { pipelineId: id })).attempted).toBe('a b');
});

test('every step that has ended badly is named, and a long blocker is whole', async () => {
  const question = `${'Which of these? '.repeat(60)}The end.`;
  const project = planProject(plan('A\nDo a.', 'B\nDo b.'), {
    work: [{ claim: { ...asks.claim, blockers: [question] } }],
  });
  const { reason } = await run(project, SIDE_BY_SIDE);
  expect(reason).toContain(question);
  expect(reason).toMatch(/^Phase \d: .*Also not done: Phase \d: \w \(blocked\)$/);
});

test.for([
  ['800 700 600 500 100', 'completed', 5],
  ['800 700 600 600 600 100', 'stalled', 5],
  ['800 790 805 100', 'stalled', 3],
] as const)(
  'a check that measures %s ms against a budget ends %s',
  async ([times, outcome, calls]) => {
    const project = brokenProject({
      work: times.split(' ').map((ms) => ({ write: { ms }, claim: DONE })),
    });
    const checks = ['echo "took $(cat ms) ms, and the budget is 200 ms"; [ "$(cat ms)" -le 200 ]'];
    const result = await runGoal(project, {
      checks,
      maxRepeats: 3,
      evidence: 'off',
      baseline: false,
    });
    expect([result.outcome, project.calls().length]).toEqual([outcome, calls]);
  },
);
