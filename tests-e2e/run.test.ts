import {
  apiFailure,
  gitProject,
  isAlive,
  type Script,
  type TempProject,
  type Turn,
  until,
} from '@ci/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { cli, cliJson, start } from './cli.js';

const RUN = ['run', 'fix', '--prompt', 'Fix it', '--check', 'grep right answer', '--no-delay'];

const lies: Turn = { say: 'Trust me', claim: { complete: true } };
const fixes: Turn = { write: { answer: 'right\n' }, claim: { complete: true } };
const hangs: Turn = { write: { begun: '' }, hang: true, result: null };

function projectWith(script: Script, config: object = {}) {
  const project = gitProject({ answer: 'wrong\n', '.claude-iterate.json': JSON.stringify(config) });
  project.script(script);
  return project;
}

/** Starts a run whose agent hangs, and resolves once it does. */
async function startHanging(project: TempProject, ...flags: string[]) {
  const runner = start(project, [...RUN, ...flags]);
  await until(() => project.exists('begun'));
  const agent = project.calls()[0]?.pid ?? Number.NaN;
  onTestFinished(() => {
    if (isAlive(agent)) process.kill(agent, 'SIGKILL');
  });
  return { ...runner, agent };
}

test('a pipe gets plain lines and a summary, which show repeats', async () => {
  const project = projectWith({ work: [lies, fixes] });
  const { code, stdout, stderr } = await cli(project, ...RUN);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).toMatch(
    /Iteration 1 of 50\n[^]*✗ Check failed[^]*Iteration 2 of 50[^]*✓ Review passed/,
  );
  expect(stdout).not.toContain('\x1b');

  const summary = stdout.slice(stdout.indexOf('✓ fix: completed after 2 iterations'));
  expect(summary).toMatch(
    /Checks {2}✓ grep right answer\n[^]*Files {3}answer \+1 -1\n {2}Cost {4}\$0\.75 \(estimate\)[^]*Next: git status\n$/,
  );
  expect((await cli(project, 'show', 'fix')).stdout).toContain(summary);
  expect(project.read(/Log +(.+)/.exec(summary)?.[1] ?? '')).toMatch(
    /Fix it[^]*Trust me[^]*Check failed[^]*completed: /,
  );
  expect(await cliJson(project, 'show', 'fix')).toMatchObject([
    {
      name: 'fix',
      status: 'completed',
      outcome: 'completed',
      reason: expect.any(String),
      costUsd: 0.75,
      steps: [{ id: 'goal', title: 'Fix it', status: 'completed', attempts: 2 }],
    },
  ]);
});

test.each<[number, string, Turn, string[]]>([
  [1, 'error', apiFailure('billing_error', 400), []],
  [2, 'failed', { exit: 1, result: null }, ['--max-attempts', '1']],
  [3, 'stalled', lies, []],
  [4, 'blocked', { claim: { complete: false, blockers: ['a key'] } }, []],
  [5, 'limit', lies, ['-m', '1']],
])('exit %d means %s, and --json ends by saying so', async (code, outcome, turn, flags) => {
  const ended = await cli(projectWith({ work: [turn] }), ...RUN, ...flags, '--json');
  const events = ended.stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(ended.code).toBe(code);
  for (const event of events)
    expect(event).toMatchObject({ type: expect.any(String), time: expect.any(String) });
  expect(events.at(-1)).toMatchObject({
    type: 'run.finished',
    outcome,
    reason: expect.any(String),
    costUsd: expect.any(Number),
  });
});

test('the next command keeps the flags that the workspace does not remember, and raises the limit', async () => {
  const flags =
    '-m 1 --no-verify --model m --max-cost 3 --max-time 1h --max-wait 0 --timeout 9m --idle-timeout 8m --retry-delay 7'.split(
      ' ',
    );
  const project = projectWith({ work: [lies, fixes] });
  const next =
    /Next: claude-iterate (.+)/.exec((await cli(project, ...RUN, ...flags)).stdout)?.[1] ?? '';
  expect(next).toBe(
    'run fix --no-verify --max-iterations 2 --delay 0 --retry-delay 7 --timeout 9m --idle-timeout 8m --max-time 1h --max-wait 0',
  );
  expect((await cli(project, ...next.split(' '))).code).toBe(0);
});

test('the next command adds no flag that was not given', async () => {
  const { stdout } = await cli(projectWith({ work: [lies] }), ...RUN);
  expect(stdout).toMatch(/Next: claude-iterate run fix --delay 0\n$/);
});

test('--no-check forgets the checks, and the result is shown as unverified', async () => {
  const project = projectWith({ work: [lies] });
  await cli(project, ...RUN);
  expect((await cli(project, 'run', 'fix', '--no-check', '--no-verify')).stdout).toContain(
    'fix: completed, unverified',
  );
});

test('-v adds words, tools and output; -q, or the config, leaves only trouble', async () => {
  expect((await cli(projectWith({ work: [lies, fixes] }), ...RUN, '-v')).stdout).toMatch(
    /says:\n +Trust me[^]*→ Write answer[^]*\n +right\n/,
  );
  expect(await cli(projectWith({ work: [fixes] }), ...RUN, '-q')).toEqual({
    code: 0,
    stdout: '',
    stderr: '',
  });
  expect(await cli(projectWith({ work: [lies] }, { outputLevel: 'quiet' }), ...RUN)).toMatchObject({
    stdout: '',
    stderr: expect.stringMatching(/^fix: stalled/),
  });
});

test.each([
  [true, { FORCE_COLOR: '1' }, {}],
  [false, { FORCE_COLOR: '1', NO_COLOR: '1' }, {}],
  [false, { FORCE_COLOR: '1' }, { colors: false }],
])('colour is %s with %j and the config %j', async (coloured, env, config) => {
  const project = projectWith({ work: [fixes] }, config);
  Object.assign(project.env, env);
  expect((await cli(project, ...RUN)).stdout.includes('\x1b[32m')).toBe(coloured);
});

test('permissions are bypassed only when asked, and never for the reviewer', async () => {
  const bypasses = async (...flags: string[]) => {
    const project = projectWith({ work: [fixes] });
    await cli(project, ...RUN, ...flags);
    return project.calls().map(({ args }) => /skip-permissions|bypass/.test(args.join()));
  };
  expect(await bypasses()).toEqual([false, false]);
  expect(await bypasses('--dangerously-skip-permissions')).toEqual([true, false]);
});

test('with no agent nothing is written, though a dry run works', async () => {
  const project = projectWith({}, { claude: { command: 'no-such-agent' } });
  expect(await cli(project, ...RUN)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/'no-such-agent' is not on PATH\n.*npm install -g/),
  });
  expect(await cliJson(project, ...RUN)).toMatchObject([
    { type: 'run.finished', outcome: 'error', costUsd: 0 },
  ]);
  expect(await cliJson(project, ...RUN, '--dry-run')).toMatchObject([
    { steps: [{ id: 'goal', title: 'Fix it', dependsOn: [] }], warnings: [] },
  ]);
  expect((await cli(project, ...RUN, '--dry-run')).stdout).toContain('Check: grep right answer');
  expect(project.exists('claude-iterate')).toBe(false);
});

test('a workspace with no instructions is refused, and takes them from --prompt', async () => {
  const project = projectWith({ work: [fixes] });
  await cli(project, 'init', 'fix');
  expect(await cli(project, 'run', 'fix')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/has no instructions\n.*--prompt/),
  });
  expect((await cli(project, ...RUN)).code).toBe(0);
});

test.each(['SIGINT', 'SIGTERM', 'SIGHUP'] as const)(
  '%s gives exit 130 and leaves no agent',
  async (signal) => {
    const project = projectWith({ work: [hangs] });
    const { child, ended, agent } = await startHanging(project);
    child.kill(signal);
    expect((await ended).code).toBe(130);
    expect(isAlive(agent)).toBe(false);
    expect(await cliJson(project, 'show', 'fix')).toMatchObject([
      { status: 'in_progress', outcome: 'interrupted' },
    ]);
  },
);

test('a live run refuses another, and a reset, naming its pid', async () => {
  const project = projectWith({ work: [hangs] });
  const { child, ended } = await startHanging(project);
  for (const args of [RUN, ['reset', 'fix'], ['run', 'other', '--prompt', 'x']]) {
    expect(await cli(project, ...args)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`pid ${child.pid}`),
    });
  }
  expect(await cliJson(project, 'list')).toMatchObject([[{ name: 'fix', state: 'running' }]]);
  child.kill();
  await ended;
});

test('after SIGKILL the next start ends the old agent, and questions what it changed', async () => {
  const project = projectWith({
    work: [{ ...hangs, write: { guarded: 'edited', begun: '' } }, fixes],
  });
  project.write({ guarded: 'original' });
  const { child, ended, agent } = await startHanging(project, '--protect', 'guarded');
  child.kill('SIGKILL');
  await ended;
  expect((await cli(project, 'show', 'fix')).stdout).toContain('fix: crashed');
  expect(isAlive(agent)).toBe(true);

  expect(await cli(project, ...RUN)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('guarded was modified'),
  });
  expect(isAlive(agent)).toBe(false);
  expect(project.read('claude-iterate/workspaces/fix/originals/guarded.orig')).toBe('original');
  const { code, stdout } = await cli(project, ...RUN, '--accept-changes');
  expect(code).toBe(0);
  expect(stdout).toMatch(/after 1 iteration\n[^]*begun[^]*plus 1 call of unknown cost/);
});

test("another workspace's start ends a killed run's agent too", async () => {
  const project = projectWith({ work: [hangs, fixes] });
  const { child, ended, agent } = await startHanging(project);
  child.kill('SIGKILL');
  await ended;
  await cli(project, 'run', 'other', '--prompt', 'Go');
  expect(isAlive(agent)).toBe(false);
});

test('a closed pipe ends the run quietly', async () => {
  const project = projectWith({ work: [hangs] });
  const { child, ended } = start(project, RUN);
  child.stdout.destroy();
  expect(await ended).toMatchObject({ code: 130, stderr: '' });
});

test('the demo catches a false claim and waits out a limit, with no agent and whatever the config says', async () => {
  const project = projectWith({}, { claude: { command: 'no-such-agent' } });
  project.write({ '../home/.config/claude-iterate/config.json': '{' });
  project.env.TMPDIR = project.home;
  const { code, stdout } = await cli(project, 'demo');
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /scripted[^]*3 phases at once[^]*claims done[^]*Check failed[^]*usage limit[^]*Waiting until[^]*plan: completed[^]*4 phases landed/,
  );
});

test('a dry run shows the caps, and a start that drops the time cap warns of it', async () => {
  const project = gitProject();
  const goal = ['run', 'task', '--prompt', 'Do it', '--no-delay', '-m', '1'];
  const caps = ['--max-cost', '20', '--max-time', '8h'];
  expect((await cli(project, ...goal, ...caps, '--dry-run')).stdout).toMatch(
    /Stops at: \$20.00, or 8h/,
  );
  await cli(project, ...goal, ...caps);
  const { stdout, stderr } = await cli(project, ...goal);
  expect(stdout + stderr).toContain('The last start had --max-time 8h, and this one has not');
});

test('the cost cap is remembered, until --no-max-cost lifts it', async () => {
  const plods = { sh: 'echo more >> progress', claim: { complete: false } };
  const project = projectWith({ work: [plods] }, { maxCost: 0.75 });
  const again = async (...flags: string[]) => [
    (await cli(project, 'run', 'fix', '-m', '5', ...flags)).code,
    project.calls().length,
  ];
  await cli(project, ...RUN, '--max-cost', '0.5');
  expect(await again()).toEqual([5, 2]);
  expect(await again('--no-max-cost', '-m', '4')).toEqual([5, 4]);
  // The project's cap applies again.
  expect(await again()).toEqual([5, 4]);
});

test('a finished goal that is given a check does not say that none ran', async () => {
  const project = gitProject();
  project.script({ work: [{ claim: { complete: true } }] });
  await cli(project, 'run', 'task', '--prompt', 'Do it', '--no-verify');
  expect(
    (await cliJson(project, 'run', 'task', '--check', 'true', '--no-verify')).at(-1),
  ).toMatchObject({
    outcome: 'completed',
    reason: 'Already done. Its checks were added afterwards',
  });
});
