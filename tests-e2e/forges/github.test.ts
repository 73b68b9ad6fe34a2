import { chmodSync } from 'node:fs';
import { type TempProject, until } from '@ci/testkit';
import { expect, test } from 'vitest';
import { cli, start } from '../cli.js';
import { adds, BRANCH, claim, FOLLOW, fixes, GOAL, ONCE, WATCH } from './flags.js';
import type { Token } from './github-tokens.js';
import { hostOnGitHubFake as host } from './project.js';

// What GitHub does differently from Gitea.

function withToken(project: TempProject, { text }: Token): TempProject {
  return { ...project, env: { ...project.env, CLAUDE_ITERATE_FORGE_TOKEN: text } };
}

test.for(['writer', 'fineGrained', 'app', 'actions'] as const)(
  'with the token %s, the CI that counts is seen, and no other',
  async (name) => {
    const { site, ...hosted } = await host({ work: [fixes, adds] });
    const project = withToken(hosted.project, site.known[name]);
    site.actionsMayOpenPulls = true;
    await cli(project, ...GOAL);
    const head = site.tipOf(BRANCH);
    await site.failCi(head, 'mended', 'OLD');
    await site.failCi(head, 'mended', 'NEW', { conclusion: 'success' });
    await site.failCi(head, 'waiting', '', { workflow: 2, conclusion: 'action_required' });
    expect([(await cli(project, ...FOLLOW)).stderr, project.calls().length]).toEqual([
      expect.stringContaining('waits for someone to approve'),
      1,
    ]);

    await site.failCi(head, 'build', 'It broke', { workflow: 3, run: 900 });
    await site.failCi(head, 'sibling', 'SIBLING', {
      workflow: 3,
      run: 900,
      conclusion: 'cancelled',
    });
    await site.failCi(head, 'build', 'OF ANOTHER WORKFLOW', { workflow: 4, conclusion: 'success' });
    const annotation = 'The job has exceeded the maximum execution time of 5m0s';
    await site.failCi(head, 'slow', 'It hung', {
      workflow: 5,
      conclusion: 'cancelled',
      annotation,
    });
    for (const _ of [1, 2]) expect(await cli(project, ...FOLLOW)).toMatchObject({ code: 0 });
    expect(project.calls('work').map(({ prompt }) => prompt)).toEqual([
      expect.any(String),
      expect.stringMatching(/It broke[^]*It hung|It hung[^]*It broke/),
    ]);
    expect(project.calls()[1]?.prompt).not.toMatch(/OLD|SIBLING|ANOTHER/);
  },
);

test('a job that a person has cancelled starts no round', async () => {
  const { project, site } = await host({ work: [fixes] });
  await cli(project, ...GOAL);
  await site.failCi(site.tipOf(BRANCH), 'a', '', {
    conclusion: 'cancelled',
    annotation: 'The run was canceled by @owner.',
  });
  expect([(await cli(project, ...FOLLOW)).code, project.calls().length]).toEqual([0, 1]);
});

test.for(['statuses', 'actions'])(
  'a token that may not read %s is an error, and no reason to do nothing',
  async (permission) => {
    const { site, ...hosted } = await host({ work: [fixes] });
    const project = withToken(hosted.project, site.known.fineGrained);
    site.known.fineGrained.lacks.push(permission);
    await site.label(await site.openIssue('owner', 'Wrong', ''));
    await cli(project, ...ONCE);
    const remedy = `Give the token this permission: ${permission}: read`;
    for (const args of [ONCE, ['pr', 'follow', 'issue-1', '--once']])
      expect(await cli(project, ...args)).toMatchObject({
        code: 1,
        stderr: expect.stringContaining(remedy),
      });
    expect((await cli(project, 'doctor')).stdout).toContain(remedy);
  },
);

test('resolved threads and pending reviews are no orders, and a bot counts once it is named', async () => {
  const { project, site } = await host({ work: [fixes, adds] });
  await cli(project, ...GOAL);
  const line = { body: '', path: 'answer', onLine: 'NOT AN ORDER' };
  await site.review('writer', 1, { ...line, isPending: true });
  await site.review('reviewer[bot]', 1, { ...line, onLine: 'From a bot' });
  await site.review('owner', 1, { ...line, isResolved: true });
  await site.review('owner', 1, { ...line, in_reply_to_id: site.thread(1).lines.at(-1)?.id });
  const { stderr } = await cli(project, ...FOLLOW);
  expect([project.calls().length, stderr]).toEqual([
    1,
    expect.stringContaining(`config forge.trust '["reviewer[bot]"]'`),
  ]);

  await cli(project, 'config', 'forge.trust', '["reviewer[bot]"]');
  await cli(project, ...FOLLOW);
  expect(project.calls()[1]?.prompt).toContain('From a bot');
  expect(project.calls()[1]?.prompt).not.toContain('NOT AN ORDER');
});

test('a refused push is paid for once, reported once, and tried again after a new comment', async () => {
  const { project, site, clone } = await host({ work: [fixes] });
  site.actionsMayOpenPulls = true;
  await site.label(await site.openIssue('owner', 'Wrong', ''));
  await cli(project, ...ONCE);
  await site.comment('owner', 2, 'Add CI');
  async function job() {
    const it = await clone({ work: [{ write: { '.github/workflows/ci.yml': '' }, claim }] });
    const { code, stderr } = await cli(withToken(it, site.known.actions), ...ONCE);
    return [code, it.calls().map(({ role }) => role), stderr.includes('#2 waits')];
  }
  expect([await job(), await job()]).toEqual([
    [1, ['work', 'review'], true],
    [0, [], true],
  ]);
  expect((await site.comments(2)).slice(1)).toEqual([
    expect.stringMatching(/could not be pushed[^]*right to workflows/),
  ]);
  // The issue's agent, the feedback's agent, and the review of the feedback.
  expect((await site.comments(1))[0]).toContain('It has cost $0.75');
  await site.comment('owner', 2, 'Try again');
  expect(await job()).toEqual([1, ['work', 'review'], true]);
});

test("a ruleset is named ahead, and its refusal of an issue's first push is not paid for again", async () => {
  const { project, site, clone } = await host({ work: [fixes] });
  site.restrictPushes();
  const { stdout, stderr } = await cli(project, ...GOAL, '--dry-run');
  expect(stdout + stderr).toMatch(
    /Forge: owner\/repo, with a token of writer, against main[^]*A ruleset forbids pushing/,
  );
  await site.label(await site.openIssue('owner', 'Wrong', ''));
  expect((await cli(project, ...ONCE)).code).toBe(1);
  const later = await clone();
  await cli(later, ...ONCE);
  expect([later.calls(), await site.comments(1)]).toEqual([
    [],
    [expect.stringContaining('A ruleset forbids the push')],
  ]);

  site.restrictPushes(false);
  await site.comment('owner', 1, 'Try again');
  expect([(await cli(later, ...ONCE)).code, (await site.pulls()).length]).toEqual([0, 1]);
});

test.for([false, true])(
  'the setting that keeps Actions from opening pull requests is named, and costs no second agent (found late: %s)',
  async (isLate) => {
    const { project, site, clone } = await host({ work: [fixes] });
    site.validatesFirst = isLate;
    const setting = 'Allow GitHub Actions to create and approve pull requests';
    expect((await cli(withToken(project, site.known.owner), 'doctor')).stdout).toMatch(
      new RegExp(`${setting}[^]*scope "workflow"`),
    );
    await site.label(await site.openIssue('owner', 'Wrong', ''));
    const { code, stdout, stderr } = await cli(withToken(project, site.known.actions), ...ONCE);
    expect([code, stdout + stderr, project.calls().length]).toEqual([
      1,
      expect.stringContaining(setting),
      Number(isLate),
    ]);

    site.actionsMayOpenPulls = true;
    const later = await clone();
    await cli(withToken(later, site.known.actions), ...ONCE);
    expect([later.calls().length, (await site.pulls()).length]).toEqual([Number(!isLate), 1]);
  },
);

test('a rate limit of GraphQL is waited out, and is not taken for a lack of drafts', async () => {
  const { project, site } = await host({ work: [fixes, { claim: { complete: false } }] });
  await cli(project, ...GOAL);
  await site.comment('owner', 1, 'Do the impossible');
  site.graphLimits = 1;
  expect((await cli(project, ...FOLLOW)).stderr).toContain('has a rate limit');
  expect(await site.pulls()).toMatchObject([
    { isDraft: true, title: expect.not.stringContaining('WIP') },
  ]);
});

test('a repository that has been transferred keeps its one pull request', async () => {
  const { project, site } = await host({ work: [fixes, adds] });
  await cli(project, ...GOAL);
  site.name = 'company/renamed';
  await site.comment('owner', 1, 'Add more');
  expect([
    (await cli(project, ...FOLLOW)).code,
    project.calls('work').length,
    (await site.pulls()).length,
  ]).toEqual([0, 2, 1]);
});

test("a watcher ends once its App's token has expired, and another bot's marker is not its own", async () => {
  const { project, site } = await host({ work: [fixes] });
  await site.label(await site.openIssue('owner', 'Wrong', ''));
  await site.comment(
    'other[bot]',
    1,
    'Quoted\n\n<!-- claude-iterate {"kind":"progress","handled":[],"spentUsd":99} -->',
  );
  const { ended, stdout } = start(withToken(project, site.known.app), [
    ...WATCH,
    '--max-cost',
    '5',
  ]);
  await expect
    .poll(() => site.comments(1), { timeout: 30_000 })
    .toContainEqual(expect.stringContaining('This is done'));
  site.known.app.hasExpired = true;
  expect([await ended, stdout()]).toMatchObject([
    { code: 1, stderr: expect.stringContaining('has expired') },
    expect.stringContaining('ends within 50 minutes'),
  ]);
});

test('an insteadOf shorthand leads to the forge', async () => {
  const { project } = await host({ work: [fixes] });
  project.git(
    'config',
    `url.${project.git('remote', 'get-url', 'origin').replace('owner/repo.git', '')}.insteadOf`,
    'work:',
  );
  project.git('remote', 'set-url', 'origin', 'work:owner/repo.git');
  expect(await cli(project, ...GOAL)).toMatchObject({ code: 0 });
});

test('an SSH alias is resolved by ssh', async () => {
  const { project } = await host({});
  project.git('remote', 'set-url', 'origin', 'git@github.com-work:me/r.git');
  project.write({
    '../bin/ssh': '#!/bin/sh\n[ "$*" = "-G github.com-work" ] && echo "hostname github.com"',
    '../bin/gh': '#!/bin/sh\nexit 1',
  });
  for (const name of ['ssh', 'gh']) chmodSync(project.path(`../bin/${name}`), 0o755);
  // Without a token, nothing is sent to that host.
  project.env.CLAUDE_ITERATE_FORGE_TOKEN = '';
  expect((await cli(project, ...GOAL)).stderr).toContain(
    'There is no token for https://github.com',
  );
});

test('an idle watcher with 50 issues needs under 200 requests an hour, and still notices what is new', {
  timeout: 480_000,
}, async () => {
  const { project, site, clone } = await host({ work: [fixes] });
  site.pageSize = 100;
  await site.label(await site.openIssue('owner', 'Wrong', ''));
  await cli(project, ...ONCE);
  // The other issues get copies of what that run has left.
  const done = site.thread(1).comments[0]?.body.replace(/,"quiet":"\w+"/, '') ?? '';
  for (let count = 1; count < 50; count += 1) {
    const number = await site.openIssue('owner', 'Wrong', '');
    await site.label(number);
    await site.comment('writer', number, done.replace(/"labelledAt":"[^"]+",/, ''));
    await site.comment(`stranger${count}`, number, 'Me too');
    const ref = `claude-iterate/issue-${number}`;
    site.git(
      'branch',
      ref,
      site.git('commit-tree', '-p', 'main', '-m', ref, 'claude-iterate/issue-1^{tree}'),
    );
    site.add('writer', {
      title: 'Wrong',
      body: '',
      head: { ref },
      base: { ref: 'main' },
      updated_at: '2026-01-01T00:00:00Z',
    });
  }
  await cli(project, ...ONCE);

  const job = withToken(await clone({ work: [adds] }), site.known.actions);
  site.actionsMayOpenPulls = true;
  site.counted.length = 0;
  const polls = () => site.asked['GET /issues'] ?? 0;
  const before = polls();
  const { child, ended } = start(job, WATCH);
  await until(() => polls() > before + 2);
  const afterFirstPolls = site.counted.length;
  await until(() => polls() > before + 5);
  expect(afterFirstPolls).toBeLessThan(200);
  expect(site.counted.slice(afterFirstPolls)).toEqual([]);

  await site.comment('owner', 4, 'Add more');
  await expect
    .poll(() => site.comments(4), { timeout: 60_000 })
    .toContainEqual(expect.stringContaining('This is answered'));
  await site.failCi(site.tipOf('claude-iterate/issue-1'), 'lint', 'It broke');
  await until(() => job.calls().length > 1);
  child.kill();
  await ended;
});
