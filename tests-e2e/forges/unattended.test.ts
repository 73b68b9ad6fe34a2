import { join } from 'node:path';
import { until } from '@ci/testkit';
import { expect, test } from 'vitest';
import { cli, start } from '../cli.js';
import { adds, BRANCH, claim, FOLLOW, fixes, GOAL, hangs, ONCE } from './flags.js';
import { onEachForge } from './project.js';

const ISSUE_BRANCH = 'claude-iterate/issue-1';
const waits = { ...adds, sh: `until [ -e ~/go ]; do sleep 0.05; done; ${adds.sh}` };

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
        work: [{ ...fixes, sh: 'echo > leak' }, waits],
      });
      await cli(project, ...GOAL);
      await site.comment('owner', 1, 'Add more');
      const amend = () =>
        rewrite(BRANCH, (it) => {
          it.git('rm', 'leak');
          it.git('commit', '--amend', '--no-edit');
        });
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
    const [{ body = '' } = {}] = await site.pulls();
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
