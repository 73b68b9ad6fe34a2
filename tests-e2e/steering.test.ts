import { isAlive, type TempProject, until, usageLimit } from '@ci/testkit';
import { expect, test, vi } from 'vitest';
import { cli, cliJson, start, steerableProject } from './cli.js';
import { inTerminal } from './terminal.js';

const RUN = ['run', 'task', '--prompt', 'Do it', '--check', 'true', '--no-delay'];
const hangs = { say: 'Thinking', hang: true, result: null };
const finishes = { write: { answer: 'right' }, claim: { complete: true } };

function reaches(project: TempProject, expected: object) {
  return vi.waitFor(
    async () => expect(await cliJson(project, 'show', 'task')).toMatchObject([expected]),
    { timeout: 30_000 },
  );
}

test('a detached run outlives its terminal, and is followed, told, stopped and resumed from others', async () => {
  const project = steerableProject({ work: [{ ...hangs, write: { draft: '' } }, hangs, finishes] });
  const terminal = inTerminal(project, ...RUN, '--model', 'mine', '--no-verify', '--detach');
  expect(await terminal.exitCode).toBe(0);
  expect(terminal.output()).toContain('The agent is at work');
  const follower = start(project, ['logs', '-f', 'task']);
  await until(() => follower.stdout().includes('Thinking'));

  await cli(project, 'tell', 'task', '- Try the other way', '--now');
  await until(() => project.calls()[1]?.prompt.includes('Try the other way'));
  expect((await cli(project, 'stop', 'task')).stdout).toContain('Stopped task');
  expect(project.calls().map(({ pid }) => isAlive(pid))).toEqual([false, false]);
  expect((await follower.ended).stdout).toMatch(/Your note: - Try the other way[^]*interrupted: /);
  expect(follower.stdout()).not.toContain('# Goal');

  expect((await cli(project, 'resume', 'task')).code).toBe(0);
  expect(project.calls().slice(2)).toMatchObject([
    {
      args: expect.arrayContaining(['mine']),
      prompt: expect.stringContaining('Try the other way'),
    },
  ]);
  expect((await cli(project, 'logs', 'task', '--all', '-v')).stdout).toMatch(
    /# Goal[^]*interrupted: [^]*completed: /,
  );
  expect((await cliJson(project, 'logs', 'task')).at(-1)).toMatchObject({
    type: 'run.finished',
    outcome: 'completed',
  });
});

test('logs shows the end of a long output, and all of it with -v', async () => {
  const project = steerableProject({ work: [finishes] });
  await cli(project, ...RUN, '--check', 'seq 101 150', '--no-verify');
  const { stdout } = await cli(project, 'logs', 'task');
  expect(stdout).toMatch(/Check passed: seq.*\n {4}… 40 lines that -v shows\n {4}141\n[^]*150\n/);
  expect((await cli(project, 'logs', 'task', '-v')).stdout).toMatch(
    /Check passed: seq.*\n {4}101\n/,
  );
});

test('a detached start that is refused is refused in the foreground', async () => {
  const project = steerableProject({});
  project.write({ '.claude-iterate.json': '{"claude": {"command": "no-such-agent"}}' });
  expect(await cli(project, ...RUN, '--detach')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Agent not found'),
  });
});

test('list and show tell waiting, paused and crashed apart', async () => {
  const resetsAt = Math.floor(Date.now() / 1000) * 1000 + 3_600_000;
  const project = steerableProject({ work: [usageLimit(resetsAt), finishes] });
  const { child, ended } = start(project, RUN);
  const listed = async () => /Run: (.+)/.exec((await cli(project, 'list')).stdout)?.[1];

  await reaches(project, {
    state: 'waiting',
    waitingUntil: new Date(resetsAt + 2000).toISOString(),
  });
  expect(await listed()).toMatch(/^waiting until \d{4}-.* \(pid \d+\)$/);
  expect((await cli(project, 'show', 'task')).stdout).toMatch(
    /waiting until .*\n {2}The agent met a usage limit/,
  );
  expect((await cli(project, 'resume', 'task')).stderr).toContain('already running');
  expect((await cli(project, 'undo', 'task', '-f')).stderr).toContain(`pid ${child.pid}`);

  await cli(project, 'pause', 'task');
  await reaches(project, { state: 'paused', next: 'claude-iterate resume task' });
  expect(await listed()).toMatch(/^paused/);
  await cli(project, 'resume', 'task');
  await reaches(project, { state: 'waiting' });

  child.kill('SIGKILL');
  await ended;
  expect(await listed()).toBe('crashed');
  expect((await cli(project, 'pause', 'task')).stderr).toContain('is not running');
  expect((await cli(project, 'resume', 'task')).code).toBe(0);
});

test('a terminal counts a wait down, and Ctrl+C ends it', async () => {
  const terminal = inTerminal(
    steerableProject({ work: [usageLimit(Date.now() + 600_000)] }),
    ...RUN,
  );
  await terminal.shows('Trying again in 9m 5');
  terminal.type('\x03');
  expect(await terminal.exitCode).toBe(130);
});

test('a second signal ends the runner at once, and the agent with it', async () => {
  const project = steerableProject({
    work: [{ sh: 'trap "" TERM; echo $$ > ../pid; while :; do sleep 1; done' }],
  });
  const terminal = inTerminal(project, ...RUN);
  const tool = Number(await until(() => project.exists('../pid') && project.read('../pid')));
  terminal.type('\x03');
  await terminal.shows('Press Ctrl+C again');
  await vi.waitUntil(() => (terminal.type('\x03'), !isAlive(tool)), {
    interval: 150,
    timeout: 30_000,
  });
  expect(await terminal.exitCode).toBe(130);
  await reaches(project, { state: 'crashed' });
});

test('stop ends what a killed runner left, and undo does not guess who changed what since', async () => {
  const project = steerableProject({ work: [hangs] });
  const { child, ended, stdout } = start(project, [...RUN, '-v']);
  await until(() => stdout().includes('Thinking'));
  child.kill('SIGKILL');
  await ended;
  expect((await cli(project, 'stop', 'task')).stdout).toContain('had crashed');
  expect(project.calls().map(({ pid }) => isAlive(pid))).toEqual([false]);

  project.write({ thesis: 'mine' });
  expect((await cli(project, 'undo', 'task', '-f')).stderr).toContain('around a crash: thesis');
  expect(project.read('thesis')).toBe('mine');
});

test('undo shows what will change, asks, and says how to undo that', async () => {
  const project = steerableProject({ work: [finishes] });
  await cli(project, ...RUN);
  expect(await cli(project, 'undo', 'task')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('restore answer'),
    stderr: expect.stringContaining('--force'),
  });
  expect(project.read('answer')).toBe('right');

  const terminal = inTerminal(project, 'undo', 'task');
  await terminal.shows('[y/N]');
  terminal.type('y\r');
  await terminal.shows('Undo this with: claude-iterate undo task --to 1');
  await terminal.exitCode;
  expect(project.read('answer')).toBe('wrong');
  await reaches(project, {
    status: 'in_progress',
    reason: expect.stringContaining('before the run'),
  });
  expect(await cliJson(project, 'undo', 'task', '--to', '1', '-f')).toMatchObject([
    { files: [{ path: 'answer', action: 'restore' }] },
  ]);
  expect(project.read('answer')).toBe('right');
});
