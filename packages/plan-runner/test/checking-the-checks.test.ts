import { execFileSync } from 'node:child_process';
import type { RunEvent } from '@ci/schema';
import { describe, expect, test } from 'vitest';
import { brokenProject, CHECK, claimsDone, DONE, fixes, plods, prompts, run } from './goal.js';
import {
  builds,
  CHAIN,
  called,
  plan,
  planProject,
  promptsOf,
  run as runPlan,
  untilRecorded,
} from './plan.js';

const triesAgain = { ...plods, claim: DONE };
const ofType = (events: RunEvent[], type: RunEvent['type']) =>
  events.filter((it) => it.type === type);

describe.for([false, true])('with branch: %s', (branch) => {
  test('the first agent and the user are told what already fails, once', async () => {
    const project = brokenProject({ work: [plods, fixes] });
    await run(project, { branch, checks: [CHECK], maxIterations: 1 });
    const { events } = await run(project, { maxIterations: 2 });
    expect(prompts(project)[0]).toMatch(
      /already failed before the first agent[^]*expected right, got wrong/,
    );
    expect(ofType(events, 'baseline.checked')).toEqual([]);
  });

  test('a check that cannot be found blocks at the first claim', async () => {
    const project = brokenProject({ work: [plods, triesAgain] });
    const result = await run(project, { branch, checks: ['echo "> test"; no-such-runner test'] });
    expect(result.reason).toMatch(/\(exit 127\): .*no-such-runner.* not found$/);
    expect([result.outcome, project.calls().length, result.hint?.includes('--setup')]).toEqual([
      'blocked',
      2,
      branch,
    ]);
  });

  test('a check that the agent provides is no obstacle', async () => {
    const project = brokenProject({ work: [{ write: { 'new.sh': 'true' }, claim: DONE }] });
    expect((await run(project, { branch, checks: ['sh new.sh'] })).outcome).toBe('completed');
  });

  test('frozen tests must stay, and new ones are welcome', async () => {
    const project = brokenProject(
      {
        work: [
          { ...fixes, sh: 'echo x >> test/old; echo 1 > test/new' },
          { sh: 'git checkout test/old; echo 2 > test/new', claim: DONE },
        ],
      },
      { 'test/old': '' },
    );
    expect((await run(project, { branch, freeze: ['test'] })).outcome).toBe('completed');
    expect(prompts(project)).toEqual([expect.any(String), expect.stringContaining('test/old')]);
  });

  test("a test that an agent added stays the agents' to edit after a new start", async () => {
    const project = brokenProject({
      work: [
        { ...plods, write: { 'test/new': '1' } },
        { write: { 'test/new': '2' }, claim: DONE },
      ],
    });
    await run(project, { branch, freeze: ['test'], maxIterations: 1 });
    expect((await run(project, { maxIterations: 2 })).outcome).toBe('completed');
  });

  test('a flaky check passes on a retry, and is reported', async () => {
    const checks = ['[ -e ~/tried ] || { touch ~/tried; exit 1; }'];
    const project = brokenProject({ work: [fixes] });
    const { events } = await run(project, { branch, checks, checkRetries: 1, baseline: false });
    expect(project.calls()).toHaveLength(1);
    expect(ofType(events, 'check.finished')[0]).toMatchObject({ passed: true, isFlaky: true });
  });

  test.for([
    ['makes no claim', { sh: 'echo 1 > new' }, 'no claim'],
    ['deletes a frozen test', { sh: 'rm test/old', claim: DONE }, 'test/old was deleted'],
  ] as const)('a hidden check is not blamed when the agent %s', async ([, turn, cause]) => {
    const project = brokenProject({ work: [turn] }, { 'test/old': '' });
    const options = { checks: ['true'], hiddenChecks: ['true # hidden'], freeze: ['test'] };
    const { reason } = await run(project, { branch, ...options, maxIterations: 1 });
    expect(reason).toContain(cause);
    expect(reason).not.toContain('held-out');
  });

  test('a hidden check runs after the visible ones, and only the user learns what it is', async () => {
    const project = brokenProject({
      work: [claimsDone, fixes, { write: { edge: '' }, claim: DONE }],
    });
    const hiddenChecks = [
      'echo >> ~/runs; test -e edge || { echo confidential-output; exit 1; } # confidential-command',
    ];
    await run(project, { branch, checks: [CHECK], hiddenChecks, verify: true, maxIterations: 1 });
    expect(project.exists('../home/runs')).toBe(false);

    const { outcome, events } = await run(project, { verify: true, maxIterations: 3 });
    expect([outcome, prompts(project)[2]]).toEqual([
      'completed',
      expect.stringContaining('a held-out check failed'),
    ]);
    expect(JSON.stringify(events)).toMatch(/confidential-command.*confidential-output/);
    expect(JSON.stringify(project.calls())).not.toContain('confidential');
    expect(() => execFileSync('grep', ['-rq', 'confidential', project.root])).toThrow(
      'Command failed',
    );
  });
});

test('with no baseline, no check runs before the first agent', async () => {
  const project = brokenProject({ work: [fixes] });
  const { events } = await run(project, { checks: [CHECK], baseline: false });
  expect([
    ofType(events, 'baseline.checked'),
    prompts(project)[0]?.includes('already failed'),
  ]).toEqual([[], false]);
});

test("on a branch, a plan's agents do not wait for the baseline", async () => {
  const project = planProject(CHAIN, { work: [{ ...builds, sh: `touch ~/begun; ${builds.sh}` }] });
  const checks = ['until [ -e ~/begun ]; do sleep 0.05; done'];
  expect((await runPlan(project, { branch: true, checks, timeout: '20s' })).outcome).toBe(
    'completed',
  );
});

test('a slow baseline runs to its end, and so leaves no lock behind', async () => {
  const waitFor = (file: string) => `until [ -e ~/${file} ]; do sleep 0.05; done`;
  const sh = `${waitFor('locked')}; ${builds.sh}; touch ~/worked`;
  const project = planProject(plan('A'), { work: [{ ...builds, sh }] });
  const checks = [
    `mkdir ~/lock && touch ~/locked && ${waitFor('worked')} && sleep 1 && rmdir ~/lock`,
  ];
  const result = await runPlan(project, { branch: true, checks, timeout: '20s' });
  expect([result.outcome, called(project)]).toEqual(['completed', '1']);
  expect(ofType(result.events, 'baseline.checked')).toMatchObject([{ passed: true }]);
});

test('a phase on a branch is blocked by a missing check once its agent has been told', async () => {
  const project = planProject(plan('A\n**Check:** `npm run tset`'), {}, { 'package.json': '{}' });
  const result = await runPlan(project, { branch: true, maxAttempts: 5 });
  expect(result).toMatchObject({
    outcome: 'blocked',
    reason: expect.stringContaining('cannot be found'),
  });
  expect(promptsOf(project, '1').at(-1)).toContain('Missing script');
});

test('claims that fail in the same way, timings aside, are warned of at the third and stall at the limit', async () => {
  const project = brokenProject({ work: [triesAgain] });
  const result = await run(project, { checks: ['echo "1 failed in $$ms"; exit 1'], maxRepeats: 4 });
  expect([result.outcome, project.calls().length]).toEqual(['stalled', 4]);
  expect(result.warnings).toEqual([expect.stringContaining('3 claims of completion')]);
});

test.for([
  ['is not yet claiming', plods, 'exit 1'],
  ['fails in a new way each time', triesAgain, 'cat progress; exit 1'],
] as const)('a goal that %s is left alone', async ([, turn, check]) => {
  const result = await run(brokenProject({ work: [turn] }), {
    checks: [check],
    maxRepeats: 2,
    maxIterations: 4,
  });
  expect([result.outcome, result.warnings]).toEqual(['limit', []]);
});

test('a workspace whose hidden checks are lost is refused, and not run without them', async () => {
  const project = brokenProject({ work: [fixes] });
  await run(project, { hiddenChecks: ['false'], maxIterations: 1 });
  execFileSync('rm', ['-r', project.path('../home/.config')]);
  await expect(run(project)).rejects.toMatchObject({ code: 'NO_HIDDEN_CHECKS' });
});

test('the prompt lists what is permitted, and calls nothing denied that has been allowed since', async () => {
  const denial = { tool_name: 'Bash', tool_input: { command: 'make all' } };
  const project = brokenProject({ work: [{ ...plods, result: { permission_denials: [denial] } }] });
  await run(project, { checks: [CHECK], maxIterations: 2 });
  await run(project, { allow: ['Bash(make:*)'], maxIterations: 3 });
  const [first, second, third] = prompts(project);
  expect(first).toMatch(
    /`sh test\/check.sh`, also with further arguments[^]*Approval will never come/,
  );
  expect([second, third].map((it) => it?.includes('was denied'))).toEqual([true, false]);
});

test.for([{}, { branch: true }, { ahead: true }, { parallel: 2 }])(
  'a detected check that fails as it did before blocks a phase after one agent, with %j',
  async (options) => {
    const sh = `${untilRecorded('"type":"baseline.checked"')}; touch p1`;
    const Makefile = 'test:\n\tcat no-such-compiler\n';
    const project = planProject(plan('Cart'), { work: [{ sh, claim: DONE }] }, { Makefile });
    expect(await runPlan(project, { auto: true, sandbox: false, ...options })).toMatchObject({
      outcome: 'blocked',
      reason: expect.stringContaining('failed before any work, and still fails in the same way'),
    });
    expect(project.calls()).toHaveLength(1);
  },
);
