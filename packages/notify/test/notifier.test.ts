import { chmodSync } from 'node:fs';
import {
  type ConfigLayer,
  DEFAULT_CONFIG,
  mergeConfig,
  type Outcome,
  type RunEvent,
} from '@ci/schema';
import { inbox, plainProject } from '@ci/testkit';
import { expect, test } from 'vitest';
import { isChatWebhook } from '../src/channels/webhook.js';
import {
  createNotifier,
  type Notification,
  notificationsFor,
  statusNotification,
} from '../src/index.js';

const note = (event: Notification['event'], message = 'Hello', title = 'Title'): Notification => ({
  event,
  workspace: 'w',
  title,
  message,
});

async function send(
  config: ConfigLayer,
  notifications: Notification[],
  { env = {}, patienceMs = 30_000 } = {},
) {
  const warnings: string[] = [];
  const notifier = createNotifier({
    config: mergeConfig(DEFAULT_CONFIG, config),
    env,
    clean: (text) => text.replace('secret', '[redacted]'),
    onWarning: (message) => warnings.push(message),
  });
  for (const notification of notifications) notifier.send(notification);
  await notifier.close(patienceMs);
  return warnings;
}

test('ntfy gets plain text in order, with title, priority, tags and token', async () => {
  const { url, posts } = await inbox();
  await send({ notifyUrl: `${url}/topic`, notifyToken: 'tk_1' }, [
    note('iteration', 'a secret ✓'),
    note('completion'),
    note('error', 'x', 'Über\r\nX-Evil: 1'),
  ]);
  expect(posts).toMatchObject([
    {
      path: '/topic',
      body: 'a [redacted] ✓',
      headers: {
        title: 'Title',
        priority: 'default',
        tags: 'claude-iterate,repeat',
        authorization: 'Bearer tk_1',
      },
    },
    { headers: { priority: 'high' } },
    {
      headers: {
        priority: 'urgent',
        title: `=?UTF-8?B?${Buffer.from('Über\r\nX-Evil: 1').toString('base64')}?=`,
      },
    },
  ]);
});

test("a webhook gets JSON for Slack and Discord, in which an agent cannot ping, and never ntfy's token", async () => {
  const { url, posts } = await inbox(204);
  expect(
    await send({ notifyWebhookUrl: url, notifyToken: 'tk_1' }, [
      note('error', `<!channel> ${'x'.repeat(5000)}`),
    ]),
  ).toEqual([]);
  const body = JSON.parse(posts[0]?.body ?? '');
  expect(body).toMatchObject({
    event: 'error',
    workspace: 'w',
    text: expect.stringMatching(/^Title\n&lt;!channel&gt; x/),
    allowed_mentions: { parse: [] },
  });
  expect(body.content.length).toBeLessThan(2000);
  expect(posts[0]?.headers.authorization).toBeUndefined();
  expect(
    [
      'https://hooks.slack.com/services/a',
      'https://discord.com/api/webhooks/1',
      'https://ntfy.sh/discord.com',
    ].map(isChatWebhook),
  ).toEqual([true, true, false]);
});

test('the desktop gets the text as arguments, and a missing helper is one warning', async () => {
  const helper = '#!/bin/sh\nprintf "%s\\n" "$@" > "$OUT"';
  const project = plainProject({ 'notify-send': helper, osascript: helper });
  for (const name of ['notify-send', 'osascript']) chmodSync(project.path(name), 0o755);
  await send({ notifyDesktop: true }, [note('error', '$(id) "x"')], {
    env: { PATH: project.root, OUT: project.path('out') },
  });
  expect(project.read('out')).toContain('--\nTitle\n$(id) "x"\n');
  expect(
    await send({ notifyDesktop: true }, [note('error'), note('error')], {
      env: { PATH: project.home },
    }),
  ).toEqual([expect.stringContaining('is not installed')]);
});

test.each<[ConfigLayer, string[]]>([
  [{}, ['iteration', 'verification', 'error']],
  [{ notifyEvents: ['error'] }, ['error']],
  [{ verification: { notifyOnVerification: false } }, ['iteration', 'error']],
])('with %j, what is sent is %j', async (config, sent) => {
  const { url, posts } = await inbox();
  await send(
    { ...config, notifyUrl: url },
    (['iteration', 'verification', 'error'] as const).map((event) => note(event, event)),
  );
  expect(posts.map(({ body }) => body)).toEqual(sent);
});

test.each([
  [403, 'it answered 403', 30_000],
  ['never', 'no answer in time', 50],
] as const)(
  'a server that answers %s gives one warning, without the topic',
  async (answer, why, patienceMs) => {
    const warnings = await send(
      { notifyUrl: `${(await inbox(answer)).url}/private-topic` },
      [note('iteration'), note('error')],
      { patienceMs },
    );
    expect(warnings).toEqual([expect.stringContaining(why)]);
    expect(warnings[0]).not.toContain('private-topic');
  },
);

test('progress to ntfy is thinned, and the ending still goes', async () => {
  const [ntfy, hook] = [await inbox(), await inbox()];
  const night = [...Array<Notification>(100).fill(note('iteration')), note('completion', 'Done')];
  await send({ notifyUrl: ntfy.url, notifyWebhookUrl: hook.url }, night);
  expect([ntfy.posts.length, hook.posts.length]).toEqual([41, 101]);
  expect(ntfy.posts.at(-1)).toMatchObject({
    body: 'Done',
    headers: { 'user-agent': 'claude-iterate' },
  });
});

test('an ending that is refused is sent again, and progress is not', async () => {
  const { url, posts } = await inbox(503, { retryAfter: '1' }, 503, 200);
  await send({ notifyUrl: url }, [note('iteration', 'Step'), note('error', 'End')]);
  expect(posts.map(({ body }) => body)).toEqual(['Step', 'End', 'End', 'End']);
});

test.each(['3600', new Date(Date.now() + 3_600_000).toUTCString()])(
  'nothing is sent again before Retry-After: %#',
  async (retryAfter) => {
    const { url, posts } = await inbox({ retryAfter });
    const warnings = await send({ notifyUrl: url }, [note('error')], { patienceMs: 1500 });
    expect([posts.length, warnings]).toEqual([1, [expect.stringContaining('429')]]);
  },
);

const eventsFor = (event: object) => notificationsFor('w', event as RunEvent).map((it) => it.event);

test('every ending but completed and interrupted is an error, with its reason', () => {
  const ending = (outcome: Outcome) => ({
    type: 'run.finished',
    outcome,
    reason: 'Because',
    costUsd: 1,
  });
  const outcomes: Outcome[] = [
    'completed',
    'interrupted',
    'error',
    'failed',
    'stalled',
    'blocked',
    'limit',
  ];
  expect(outcomes.flatMap((it) => eventsFor(ending(it)))).toEqual([
    'completion',
    ...Array(5).fill('error'),
  ]);
  expect(notificationsFor('w', ending('stalled') as RunEvent)).toMatchObject([
    { title: 'w: stalled', message: 'Because\nCost: $1.00 (estimate)' },
  ]);
});

test('every tenth iteration is a milestone, and one that did not count is nothing', () => {
  const after = (attempt: number, kind = 'finished') =>
    eventsFor({ type: 'agent.finished', attempt, ending: { kind }, fileCount: 0 });
  expect([after(9), after(20), after(20, 'outage')]).toEqual([
    ['iteration'],
    ['iteration', 'iteration_milestone'],
    [],
  ]);
});

test("a status is worded as the agent's claim", () => {
  expect(
    statusNotification('w', {
      complete: true,
      progress: { completed: 2, total: 2 },
      summary: 'Both',
    }).message,
  ).toBe('The agent claims that it is done.\n2/2 done.\nBoth');
});
