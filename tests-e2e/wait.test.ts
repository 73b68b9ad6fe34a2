import { until } from '@ci/testkit';
import { expect, test } from 'vitest';
import { cli, cliJson, start, steerableProject } from './cli.js';

const RUN = ['run', 'task', '--prompt', 'Do it', '--check', 'grep -q right answer', '--no-delay'];
const waits = { sh: 'until [ -e ~/go ]; do sleep 0.02; done' };

test.for([
  [0, 'completed', { write: { answer: 'right' }, claim: { complete: true } }],
  [4, 'blocked', { claim: { complete: false, blockers: ['Which answer?'] } }],
] as const)(
  'wait exits with %i once the run is %s, and at once after that',
  async ([code, outcome, turn]) => {
    const project = steerableProject({
      work: [{ ...waits, ...turn, claim: JSON.stringify(turn.claim) }],
    });
    await cli(project, ...RUN, '--detach');
    const waiting = start(project, ['wait', 'task']);
    expect(await cli(project, 'wait', 'task', '--timeout', '0')).toMatchObject({
      code: 5,
      stdout: expect.stringMatching(/goes on[^]*task: running/),
    });
    project.write({ '../home/go': '' });
    expect(await waiting.ended).toMatchObject({
      code,
      stdout: expect.stringContaining(`task: ${outcome}`),
    });
    expect(await cliJson(project, 'wait', 'task')).toMatchObject([{ outcome, state: null }]);
  },
);

test('wait notices a runner that has died', async () => {
  const project = steerableProject({ work: [waits] });
  const runner = start(project, RUN);
  await until(() => project.calls().length > 0);
  const waiting = start(project, ['wait', 'task']);
  runner.child.kill('SIGKILL');
  expect(await waiting.ended).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/Its runner died[^]*claude-iterate resume task/),
  });
});

test('wait refuses a workspace that has no run, or is not there', async () => {
  const project = steerableProject({});
  await cli(project, 'init', 'task');
  expect([await cli(project, 'wait', 'task'), await cli(project, 'wait', 'other')]).toMatchObject([
    { code: 1, stderr: expect.stringContaining('has no run to wait for') },
    { code: 1, stderr: expect.stringContaining('not found') },
  ]);
});
