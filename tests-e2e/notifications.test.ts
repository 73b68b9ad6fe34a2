import { gitProject, inbox } from '@ci/testkit';
import { expect, test } from 'vitest';
import { cli } from './cli.js';

const RUN = ['run', 'task', '--prompt', 'Do it', '--check', 'true', '--no-delay'];

function projectWith(config: object) {
  const project = gitProject({ '.claude-iterate.json': JSON.stringify(config) });
  project.script({ work: [{ claim: { complete: true, summary: 'Used hunter2hunter2' } }] });
  return project;
}

test('a run notifies of each event, ending last, with its token and without secrets', async () => {
  const { url, posts } = await inbox();
  const project = projectWith({
    notifyUrl: url,
    notification: { statusWatch: { debounceMs: 60_000 } },
  });
  Object.assign(project.env, { CLAUDE_ITERATE_NOTIFY_TOKEN: 'tk_1', MY_SECRET: 'hunter2hunter2' });
  expect((await cli(project, ...RUN)).code).toBe(0);
  expect(posts.map(({ headers }) => headers.title)).toEqual(
    ['started', 'iteration 1', 'review passed', 'status', 'completed'].map((it) => `task: ${it}`),
  );
  expect(posts[3]).toMatchObject({
    body: expect.stringContaining('Used [redacted]'),
    headers: { authorization: 'Bearer tk_1' },
  });
  expect(JSON.stringify(posts)).not.toContain('hunter2');
});

test('watching the status file can be turned off', async () => {
  const { url, posts } = await inbox();
  await cli(
    projectWith({
      notifyUrl: url,
      notifyEvents: ['status_update', 'completion'],
      notification: { statusWatch: { enabled: false } },
    }),
    ...RUN,
  );
  expect(posts.map(({ headers }) => headers.title)).toEqual(['task: completed']);
});

test('a stall, and a start that is refused, are errors with their reasons', async () => {
  const { url, posts } = await inbox();
  const config = { notifyWebhookUrl: url, notifyEvents: ['error'] };
  await cli(projectWith(config), ...RUN, '--check', 'false');
  await cli(projectWith({ ...config, claude: { command: 'no-such-agent' } }), ...RUN);
  expect(posts.map(({ body }) => JSON.parse(body))).toMatchObject([
    {
      event: 'error',
      title: 'task: stalled',
      message: expect.stringContaining('No work was done'),
    },
    { event: 'error', title: 'task: error', message: expect.stringContaining('Agent not found') },
  ]);
});

test.each([500, 'never'] as const)(
  'a server that answers %s costs one warning, and not the outcome',
  async (answer) => {
    const { code, stdout, stderr } = await cli(
      projectWith({ notifyUrl: (await inbox(answer)).url }),
      ...RUN,
      '--json',
    );
    expect(code).toBe(0);
    expect(stderr).toMatch(/^⚠️ {2}Could not notify ntfy at 127\.0\.0\.1.*\n$/);
    expect(JSON.parse(stdout.trimEnd().split('\n').at(-1) ?? '').type).toBe('run.finished');
  },
);

test('a detached run puts that warning in its log', async () => {
  const project = projectWith({ notifyUrl: (await inbox(500)).url });
  await cli(project, ...RUN, '--detach');
  expect((await cli(project, 'logs', '-f', 'task')).stdout).toContain('completed: ');
  await expect
    .poll(async () => (await cli(project, 'logs', 'task')).stdout, { timeout: 30_000 })
    .toContain('Could not notify');
});

test('doctor --notify sends a test message to every channel, and fails if one refuses', async () => {
  const [good, bad] = [await inbox(), await inbox(403)];
  const project = projectWith({ notifyUrl: good.url, notifyEvents: ['error'] });
  await cli(project, 'doctor');
  expect(good.posts).toEqual([]);
  expect((await cli(project, 'doctor', '--notify')).stdout).toMatch(/✓ notify/);
  expect(good.posts).toMatchObject([{ headers: { title: 'claude-iterate: test' } }]);

  await cli(project, 'config', 'notifyWebhookUrl', bad.url);
  expect(await cli(project, 'doctor', '--notify')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/✗ notify +Could not notify .*403/),
  });
  expect((await cli(projectWith({}), 'doctor', '--notify')).stdout).toContain('No channel is set');
});
