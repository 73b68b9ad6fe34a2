import { execFileSync } from 'node:child_process';
import { gitProject, inbox, isAlive, type Move, plainProject, until } from '@ci/testkit';
import { expect, test } from 'vitest';
import { CLI, cli, cliJson, start } from './cli.js';
import { pinnedClient } from './pinned-client.js';
import { bash, claim, realClientIn } from './real-client.js';

const RUN = ['run', 'task', '--prompt', 'Do it', '--no-verify', '--no-delay', '--allow', 'Bash'];
const DONE = { claim: { complete: true } };

test('an agent that waits for its tests in the background is waited for, and its tokens are recorded', async () => {
  const suite = { command: 'sleep 8; touch passed', run_in_background: true };
  const { project, conversations } = await realClientIn(gitProject(), (it): Move => {
    if (it.latest.isResult) return { say: 'I will wait.' };
    return it.results.length === 0 ? { tool: 'Bash', input: suite } : claim(it);
  });
  const flags = [
    '--check',
    'test -f passed',
    '--idle-timeout',
    '6s',
    '--model',
    'claude-sonnet-4-5',
  ];
  const events = await cliJson(project, ...RUN, ...flags);
  expect(events.at(-1)).toMatchObject({ outcome: 'completed', costUsd: 0.018 });
  expect(events).toContainEqual(
    expect.objectContaining({
      type: 'agent.finished',
      usage: [
        expect.objectContaining({
          model: expect.stringContaining('sonnet-4-5'),
          inputTokens: 4000,
        }),
      ],
    }),
  );
  expect(conversations).toHaveLength(1);
});

test('clients that spend and then crash are held to the cost cap', async () => {
  const { project, conversations } = await realClientIn(gitProject(), () => [
    bash('true'),
    bash('sleep 0.5; kill -9 $PPID'),
  ]);
  const flags = ['--max-cost', '0.025', '--max-attempts', '15', '--retry-delay', '0'];
  const { code, stdout } = await cli(project, ...RUN, ...flags);
  expect([code, conversations.length]).toEqual([5, 3]);
  expect(stdout).toMatch(/Cost +at least \$0\.0[23]/);
});

test('under a cost cap, a client ends with a runner that is killed, and what it spent is counted', async () => {
  const { project } = await realClientIn(gitProject(), (it) =>
    it.number === 1 ? [bash('echo $PPID > client; sleep 100')] : [claim(it)],
  );
  const { child, stdout } = start(project, [...RUN, '--max-cost', '1', '--json']);
  await until(() => /call\.counted.*costUsd/.test(stdout()) && project.exists('client'));
  child.kill('SIGKILL');
  await until(() => !isAlive(Number(project.read('client'))));
  const [shown] = (await cliJson(project, 'show', 'task')) as { costUsd: number }[];
  expect(shown).toMatchObject({ isLowerBound: true, chargedUsd: 0 });
  expect((await cliJson(project, 'resume', 'task')).at(-1)).toMatchObject({
    outcome: 'completed',
    costUsd: expect.closeTo(3 * (shown?.costUsd ?? 0), 5),
  });
});

test('running out of usage credits stops the run at once', async () => {
  const headers = {
    'anthropic-ratelimit-unified-status': 'rejected',
    'anthropic-ratelimit-unified-overage-status': 'rejected',
    'anthropic-ratelimit-unified-overage-disabled-reason': 'out_of_credits',
  };
  const { project, conversations } = await realClientIn(gitProject(), () => [
    { status: 429, type: 'rate_limit_error', message: 'Limit', headers },
  ]);
  delete project.env.ANTHROPIC_API_KEY;
  project.env.CLAUDE_CODE_OAUTH_TOKEN = 'made-up-token';
  expect(await cli(project, ...RUN)).toMatchObject({
    code: 5,
    stdout: expect.stringContaining('Add usage credits'),
  });
  expect(conversations).toHaveLength(1);
});

test('so does a cloud provider with no credentials', async () => {
  const { project } = await realClientIn(gitProject(), () => []);
  const api = project.env.ANTHROPIC_BASE_URL;
  Object.assign(project.env, {
    CLAUDE_CODE_USE_BEDROCK: '1',
    AWS_REGION: 'us-east-1',
    // These keep the search for credentials on loopback.
    ANTHROPIC_BEDROCK_BASE_URL: api,
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_EC2_METADATA_SERVICE_ENDPOINT: api,
  });
  expect(await cli(project, ...RUN)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('aws sso login'),
  });
});

test('a client that cannot start is quoted, and started once', async () => {
  const { project } = await realClientIn(gitProject({ '../home/.claude.json': '{"a":' }), () => []);
  const events = (await cliJson(project, ...RUN)) as { type: string }[];
  expect(events.at(-1)).toMatchObject({
    outcome: 'error',
    reason: expect.stringMatching(/Configuration error in .*\.claude\.json/),
  });
  expect(events.filter(({ type }) => type === 'agent.finished')).toHaveLength(1);
});

test('a client that is too old for the supervisor is refused by it, and doctor says so', async () => {
  const { project } = await realClientIn(plainProject(), () => [], pinnedClient('2.1.5'));
  const tooOld = expect.stringContaining('"supervise" needs 2.1.112 or newer');
  expect(await cli(project, 'supervise', '--headless')).toMatchObject({ code: 1, stderr: tooOld });
  expect(await cli(project, 'doctor')).toMatchObject({ code: 0, stdout: tooOld });
});

test('a client that is too old for runs is refused before anything is made', async () => {
  const project = gitProject({ 'PLAN.md': '## Phase 1: A' });
  project.write({ '../bin/claude': '#!/bin/sh\necho "2.0.14 (Claude Code)"' });
  for (const command of [
    RUN,
    ['plan', 'run'],
    ['plan', 'draft', 'x', '--out', 'p.md'],
    ['doctor'],
  ]) {
    const { code, stdout, stderr } = await cli(project, ...command);
    expect([code, stdout + stderr]).toEqual([1, expect.stringContaining('needs 2.1.5 or newer')]);
  }
  expect(project.exists('claude-iterate')).toBe(false);
});

test('the Next line gets further when it is pasted', async () => {
  const project = gitProject();
  project.script({ work: [{}, {}, DONE] });
  const { stdout } = await cli(project, ...RUN, '-m', '2', '--no-keep-awake');
  const next = /Next: claude-iterate (.*)/.exec(stdout)?.[1];
  const { root: cwd, env } = project;
  expect(execFileSync('sh', ['-c', `node "$0" ${next}`, CLI], { cwd, env }).toString()).toContain(
    'completed',
  );
});

test('a secret that an agent wrote stays out of a report that is made without its variable', async () => {
  const project = gitProject();
  const secret = 'plain-words-of-mine';
  project.script({ work: [{ sh: 'echo "use $DEPLOY_TOKEN" > notes; touch "a-$DEPLOY_TOKEN"' }] });
  await cli({ ...project, env: { ...project.env, DEPLOY_TOKEN: secret } }, ...RUN, '-m', '1');
  project.script({
    work: [{ sh: 'echo mended > notes; rm a-*', say: `I removed ${secret}`, ...DONE }],
  });
  const { stdout } = await cli(project, ...RUN, '-v', '-m', '2');
  await cli(project, 'report', 'task', '--out', '../report.html');
  expect(project.read('../report.html').match(/.use [^ ]{10}/g)).toContain('-use [redacted]');
  const kept = execFileSync(
    'sh',
    ['-c', 'cat ../report.html claude-iterate/workspaces/.seen* claude-iterate/*/*/*.*'],
    { cwd: project.root },
  );
  expect(stdout + kept.toString()).not.toContain(secret);
});

test.skipIf(process.platform !== 'linux')(
  'a report into a folder that cannot be made is an error',
  async () => {
    const project = gitProject();
    await cli(project, 'init', 'task');
    expect(await cli(project, 'report', 'task', '--out', '/proc/x/y.html')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('/proc/x'),
    });
  },
);

test("a plan's workspace stops notifying once notifyUrl is unset", async () => {
  const ntfy = await inbox();
  const project = gitProject({ 'PLAN.md': '## Phase 1: A' });
  project.script({ work: [DONE] });
  await cli(project, 'config', '--global', 'notifyUrl', `${ntfy.url}/topic`);
  await cli(project, 'plan', 'run');
  const { length } = ntfy.posts;
  await cli(project, 'config', '--global', '--unset', 'notifyUrl');
  await cli(project, 'plan', 'run');
  expect([length > 0, ntfy.posts.length]).toEqual([true, length]);
});
