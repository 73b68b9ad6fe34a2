import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type TempProject, until } from '@ci/testkit';
import { expect, test } from 'vitest';
import { cli, start } from '../cli.js';
import { adds, BRANCH, claim, FAST, FOLLOW, fixes, GOAL, hangs, ONCE } from './flags.js';
import { onEachForge } from './project.js';

const ISSUE_BRANCH = 'claude-iterate/issue-1';
const waits = { ...adds, sh: `until [ -e ~/go ]; do sleep 0.05; done; ${adds.sh}` };

const leaks = { ...fixes, sh: 'echo > leak' };

function unleak(clone: TempProject): void {
  clone.git('rm', 'leak');
  clone.git('commit', '--amend', '--no-edit');
}

onEachForge((host) => {
  test("no commit of the user's is published, by a watcher or by --pr", async () => {
    const { project, site, onRemote } = await host({ work: [fixes] });
    project.git('switch', '--create', 'private');
    project.write({ diary: '' });
    project.git('add', 'diary');
    project.git('commit', '--message=My own');
    await site.label(await site.openIssue('owner', 'Wrong', ''));
    expect(await cli(project, ...ONCE)).toMatchObject({ code: 0 });

    const refusal = /would publish 1 commit[^]*My own[^]*--base main/;
    expect((await cli(project, ...GOAL, '--dry-run')).stderr).toMatch(refusal);
    expect(await cli(project, ...GOAL)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(refusal),
    });
    expect(await cli(project, ...GOAL, '--base', 'main')).toMatchObject({ code: 0 });
    expect([project.calls().length, (await site.pulls()).map(({ base }) => base)]).toEqual([
      2,
      ['main', 'main'],
    ]);

    // Nor is one that the user has put on the run's own branch.
    project.git('switch', BRANCH);
    project.git('commit', '--allow-empty', '--message=My own too');
    project.git('switch', 'private');
    expect(await cli(project, ...GOAL)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('push it yourself'),
    });
    expect(await onRemote('log', '--all', '--format=%s')).not.toContain('My own');
  });

  test('a run that is killed on main and resumed on release is still meant for main', async () => {
    const { project, site, rewrite, onRemote } = await host({ work: [hangs, fixes] });
    await rewrite(
      'main',
      (it) => it.git('commit', '--allow-empty', '--message=Release'),
      'release',
    );
    const { child, ended } = start(project, GOAL);
    await until(() => project.calls().length === 1);
    child.kill('SIGKILL');
    await ended;
    project.git('switch', '--create', 'release');
    project.git('commit', '--allow-empty', '--message=Release');

    expect(await cli(project, ...GOAL, '--base', 'release')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('began from main'),
    });
    expect(await cli(project, 'resume', 'fix')).toMatchObject({ code: 0 });
    expect([
      await site.pulls(),
      await onRemote('rev-list', '--count', `main..${BRANCH}`),
    ]).toMatchObject([[{ base: 'main' }], '1']);
  });

  test.for(['between rounds', 'during a round'])(
    'what a person force-pushes away %s is never pushed again',
    async (when) => {
      const { project, site, rewrite, onRemote } = await host({
        work: [leaks, waits],
      });
      await cli(project, ...GOAL);
      await site.comment('owner', 1, 'Add more');
      const amend = () => rewrite(BRANCH, unleak);
      let amended = when === 'between rounds' ? await amend() : '';
      const following = start(project, FOLLOW);
      if (!amended) await until(() => project.calls().length === 2);
      amended ||= await amend();
      project.write({ [join(project.home, 'go')]: '' });

      for (const { code, stdout, stderr } of [
        await following.ended,
        await cli(project, ...FOLLOW),
        await cli(project, ...GOAL),
      ])
        expect([code, stdout + stderr]).toEqual([
          1,
          expect.stringMatching(/was rewritten[^]*--accept-changes/),
        ]);
      expect(await onRemote('rev-parse', BRANCH)).toBe(amended);
      expect(await cli(project, ...FOLLOW, '--accept-changes')).toMatchObject({ code: 0 });
      expect(await onRemote('log', '--format=', '--name-only', `main..${BRANCH}`)).toBe(
        'more\nanswer',
      );
    },
  );

  test('a request whose round was stopped is still done after a rewrite', async () => {
    const { project, site, rewrite, onRemote } = await host({ work: [leaks, hangs, adds] });
    await cli(project, ...GOAL);
    await site.comment('owner', 1, 'Add more');
    const { child, ended } = start(project, FOLLOW);
    await until(() => project.calls().length === 2);
    child.kill();
    await ended;
    await rewrite(BRANCH, unleak);
    expect(await cli(project, ...FOLLOW, '--accept-changes')).toMatchObject({ code: 0 });
    expect(await onRemote('log', '--format=', '--name-only', `main..${BRANCH}`)).toBe(
      'more\nanswer',
    );
  });

  test('a leak stays out after its pull request is merged, and when the workspace is gone', async () => {
    const { project, site, rewrite, onRemote } = await host({ work: [leaks, adds] });
    await site.label(await site.openIssue('owner', 'Wrong', ''));
    await cli(project, ...ONCE);
    await rewrite(ISSUE_BRANCH, unleak);
    const workspace = (await cli(project, 'show', 'issue-1', '--json')).stdout;
    const { path } = JSON.parse(workspace) as { path: string };
    renameSync(path, join(project.home, 'kept'));
    expect(await cli(project, 'issue', 'run', '1', ...FAST)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('was rewritten'),
    });
    rmSync(path, { recursive: true, force: true });
    renameSync(join(project.home, 'kept'), path);

    await site.squash(2);
    await site.reopen(1);
    expect(await cli(project, ...ONCE)).toMatchObject({ code: 0 });
    expect(await onRemote('log', '--format=', '--name-only', `main..${ISSUE_BRANCH}`)).toBe('more');
  });

  test('what a person has taken off the base is not published, and the remedy works', async () => {
    const { project, rewrite, push, onRemote } = await host({ work: [fixes] });
    await push('main', { leak: '' });
    await cli(project, ...GOAL, '--base', 'main');
    project.git('merge', 'origin/main');
    await cli(project, ...GOAL.with(1, 'local'), '--no-pr', '--branch');
    await rewrite('main', (it) => it.git('reset', '--hard', 'HEAD~1'));

    const refusal = /someone has taken off origin\/main[^]*To go on/;
    expect((await cli(project, ...GOAL.with(1, 'other'))).stderr).toMatch(refusal);
    const { stderr } = await cli(project, ...GOAL.with(1, 'local'));
    project.git(...(/"git (rebase [^"]*)"/.exec(stderr)?.[1]?.split(' ') ?? []));
    project.git('switch', 'main');
    expect(await cli(project, ...GOAL.with(1, 'local'), '--accept-changes')).toMatchObject({
      code: 0,
    });
    expect(await onRemote('log', '--format=', '--name-only', 'main..claude-iterate/local')).toBe(
      'answer',
    );
  });

  test('with no issue, what the first clone has spent counts in the next', async () => {
    const { project, site, clone } = await host({ work: [fixes] });
    await cli(project, ...GOAL, '--max-cost', '0.5');
    let calls = 0;
    for (const _ of [1, 2]) {
      const job = await clone({ work: [adds] });
      await site.comment('owner', 1, 'Add more');
      await cli(job, ...GOAL, '--max-cost', '0.5');
      await cli(job, ...FOLLOW);
      calls += job.calls().length;
    }
    expect(calls).toBe(1);
  });

  test('while CI still fails, the pull request is a draft and following does not exit with 0', async () => {
    const { project, site, onRemote } = await host({ work: [fixes] });
    await cli(project, ...GOAL);
    await site.failCi(await onRemote('rev-parse', BRANCH), 'lint', 'It broke');
    for (const _ of [1, 2]) expect((await cli(project, ...FOLLOW)).code).toBe(3);
    expect([project.calls('work').length, await site.pulls()]).toMatchObject([
      2,
      [{ isDraft: true }],
    ]);
  });

  test('a description from before there were marks is brought up to date', async () => {
    const { project, site } = await host({ work: [fixes, adds] });
    await cli(project, ...GOAL);
    const body = 'Mine\n\n## ⚠️ fix: limit\n\nOld\n\n<!-- A report of claude-iterate. -->\n';
    await site.editPull(1, { body, isDraft: true });
    await site.comment('owner', 1, 'Add more');
    await cli(project, ...FOLLOW);
    expect(await site.pulls()).toMatchObject([
      { body: expect.stringMatching(/^Mine\n\n<!--.*\n\n## \S+ fix: completed/), isDraft: false },
    ]);
  });

  test('a commit that a person has dropped from the end is not pushed again', async () => {
    const { project, site, rewrite, onRemote } = await host({ work: [fixes, adds] });
    await cli(project, ...GOAL);
    await site.comment('owner', 1, 'Add more');
    await cli(project, ...FOLLOW);
    const kept = await rewrite(BRANCH, (it) => it.git('reset', '--hard', 'HEAD~1'));
    expect([(await cli(project, ...GOAL)).code, await onRemote('rev-parse', BRANCH)]).toEqual([
      1,
      kept,
    ]);
  });

  test("a person's title, description and draft stand", async () => {
    const { project, site } = await host({ work: [fixes, adds] });
    await cli(project, ...GOAL);
    const body = (await site.pulls())[0]?.body ?? '';
    await site.editPull(1, {
      title: 'My title',
      body: `Before\n\n${body}\n\nAfter`,
      isDraft: true,
    });
    await site.comment('owner', 1, 'Add more');
    expect(await cli(project, ...FOLLOW)).toMatchObject({ code: 0 });
    expect(await site.pulls()).toMatchObject([
      {
        title: expect.stringMatching(/My title$/),
        body: expect.stringMatching(/^Before\n[^]*2 files[^]*\nAfter$/),
        isDraft: true,
      },
    ]);

    await site.editPull(1, { body: 'All mine' });
    await cli(project, 'tell', 'fix', 'Add more');
    expect([(await cli(project, ...GOAL)).code, await site.pulls()]).toMatchObject([
      0,
      [{ body: 'All mine', isDraft: true }],
    ]);
  });

  test('in fresh clones, rounds and comments on the issue share one cap', async () => {
    const { site, clone } = await host({});
    await site.label(await site.openIssue('owner', 'Wrong', ''));
    let calls = 0;
    for (const number of [0, 2, 2, 1, 2, 1, 2]) {
      if (number) await site.comment('owner', number, 'Add more');
      const job = await clone({ work: [adds] });
      await cli(job, ...ONCE, '--max-cost', '1');
      calls += job.calls().length;
    }
    expect([calls, (await site.comments(1))[0]]).toEqual([
      4,
      expect.stringContaining('It has cost $1.00'),
    ]);
  });

  test('a call is charged before it is made, and a round that is killed or stopped counts', async () => {
    const { project, site, clone } = await host({ work: [fixes] });
    await site.label(await site.openIssue('owner', 'Wrong', ''));
    await cli(project, ...ONCE);
    await site.comment('owner', 2, 'Add more');
    async function cutShort(signal: NodeJS.Signals, ...flags: string[]) {
      const job = await clone({ work: [hangs] });
      const { child, ended } = start(job, [...ONCE, ...flags]);
      await until(() => job.calls().length === 1);
      const [account] = await site.comments(1);
      child.kill(signal);
      await ended;
      await cli(job, 'stop', 'issue-1');
      return account;
    }
    await cutShort('SIGTERM');
    expect(await cutShort('SIGKILL', '--max-cost', '10')).toContain('Another $9.75 is set aside');

    const later = await clone({ work: [adds] });
    for (const flags of [
      ['--max-cost', '10'],
      ['--max-cost', '10'],
      ['--max-rounds', '2'],
    ])
      expect((await cli(later, ...ONCE, ...flags)).code).toBe(5);
    expect([later.calls(), (await site.comments(2)).length]).toEqual([[], 5]);
  });

  test('no call is made while its charge cannot be written', async () => {
    const { project, site, network } = await host({ work: [fixes] });
    await site.label(await site.openIssue('owner', 'Wrong', ''));
    network.fault = (request) => (request.startsWith('PATCH') ? { status: 503 } : undefined);
    expect([
      (await cli(project, ...ONCE, '--max-cost', '5', '--max-wait', '300ms')).code,
      project.calls(),
    ]).toEqual([1, []]);
    network.fault = undefined;
    expect([
      (await cli(project, ...ONCE, '--max-cost', '5')).code,
      (await site.comments(1))[0],
    ]).toEqual([0, expect.stringMatching(/cost \$0.25 \(estimate\)\.\n/)]);
  });

  test('a total from before there were accounts still counts', async () => {
    const { project, site } = await host({ work: [fixes] });
    await site.label(await site.openIssue('owner', 'Wrong', ''));
    await site.comment(
      'writer',
      1,
      'Stopped.\n\n<!-- claude-iterate {"kind":"progress","handled":[],"spentUsd":4,"standing":"interrupted"} -->',
    );
    expect([(await cli(project, ...ONCE, '--max-cost', '4')).code, project.calls()]).toEqual([
      5,
      [],
    ]);
    await cli(project, 'issue', 'run', '1', '--max-cost', '5', '--no-verify');
    expect(await site.comments(1)).toEqual([expect.stringContaining('It has cost $4.25')]);
  });

  test('an issue waits for those that it depends on, and says so', async () => {
    const { project, site } = await host({ work: [fixes] });
    for (const title of ['Later', 'First']) await site.openIssue('owner', title, '');
    await site.dependOn(1, 2);
    await site.label(1);
    for (const _ of [1, 2])
      expect((await cli(project, ...ONCE)).stderr).toContain('#1 waits for #2');
    expect([project.calls(), await site.comments(1)]).toEqual([
      [],
      [expect.stringContaining('waits for #2')],
    ]);
    await site.close(2);
    expect([(await cli(project, ...ONCE)).code, project.calls().length]).toEqual([0, 1]);
  });

  test.for(['the same clone', 'a fresh clone'])(
    'an issue that is reopened after a squash merge starts from the base, in %s',
    async (where) => {
      const { project, site, clone, push, onRemote } = await host({
        work: [fixes, { write: { more: '' }, claim }],
      });
      await site.label(await site.openIssue('owner', 'Wrong', ''));
      await cli(project, ...ONCE);
      await site.squash(2);
      const tip = await push('main', { answer: 'right, and newer\n' });
      await site.reopen(1);
      const job =
        where === 'a fresh clone'
          ? await clone({ work: [{ write: { more: '' }, claim }] })
          : project;

      expect(await cli(job, ...ONCE)).toMatchObject({ code: 0 });
      expect([
        await onRemote('rev-parse', `${ISSUE_BRANCH}~1`),
        (await site.pulls()).length,
      ]).toEqual([tip, 2]);
      expect(job.calls().at(-1)?.prompt).toContain('was reopened');
    },
  );

  test("an approval's line comment starts no round, and a named login's comment does", async () => {
    const { project, site } = await host({ work: [fixes, adds] });
    await cli(project, ...GOAL);
    await site.review('owner', 1, { body: 'Good', path: 'answer', onLine: 'Nice', approves: true });
    for (const text of ['Return an Array<Item>', 'And more'])
      await site.comment('stranger', 1, text);
    const { stderr } = await cli(project, ...FOLLOW);
    expect([
      project.calls().length,
      stderr.match(/comments of stranger are left out/g)?.length,
    ]).toEqual([1, 1]);

    await cli(project, 'config', 'forge.trust', '["Stranger"]');
    await cli(project, ...FOLLOW);
    expect(project.calls()[1]?.prompt).toContain('Return an Array<Item>');
    expect(project.calls()[1]?.prompt).not.toContain('Nice');
  });

  test('doctor checks the token', async () => {
    const { project, site } = await host({});
    expect((await cli(project, 'doctor')).stdout).toMatch(
      new RegExp(`✓ forge +${site.repo}, with a token of writer`),
    );
    project.env.CLAUDE_ITERATE_FORGE_TOKEN = site.tokens.stranger;
    expect(await cli(project, 'doctor')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('stranger may not push'),
    });
  });
});
