import { expect, test } from 'vitest';
import { cli, cliJson } from '../cli.js';
import { onEachForge } from './project.js';

const FAST = ['--pr', '--retry-delay', '10ms', '--no-verify', '--evidence', 'off'];
const CHORE = [
  'run',
  'chore',
  '--prompt',
  'Tidy up',
  '--fresh',
  '--max-cost',
  '0.3',
  '--no-delay',
  ...FAST,
];
const BRANCH = 'claude-iterate/chore';
const claim = { complete: true };
const writes = (text: string) => ({ work: [{ write: { answer: text }, claim }] });

onEachForge((host) => {
  test("a nightly chore updates last night's pull request, from the same clone or a new one", async () => {
    const { project, site, clone, push, onRemote } = await host(writes('monday'));
    expect((await cli(project, ...CHORE)).code).toBe(0);
    const main = await push('main', { other: 'new' });

    project.script(writes('tuesday'));
    expect(await cli(project, ...CHORE)).toMatchObject({ code: 0 });
    expect(await onRemote('rev-parse', `${BRANCH}^`)).toBe(main);
    expect(await cli(await clone(writes('wednesday')), ...CHORE)).toMatchObject({ code: 0 });
    expect([
      await onRemote('show', `${BRANCH}:answer`),
      await onRemote('rev-parse', `${BRANCH}^`),
    ]).toEqual(['wednesday', main]);
    expect(await site.pulls()).toMatchObject([{ isDraft: false }]);
  });

  test("a number's pull request has each gain as a commit, and lists every try", async () => {
    const work = ['60', '140', '55'].map((cost) => ({
      write: { cost },
      claim: { ...claim, summary: `Make it ${cost}` },
    }));
    const { project, site, onRemote } = await host({ work });
    const search = [
      'run',
      'chore',
      '--minimize',
      'cat cost || echo 100',
      '--target',
      '55',
      '--no-delay',
      ...FAST,
    ];
    expect(await cli(project, ...search)).toMatchObject({ code: 0 });
    expect(await onRemote('rev-list', '--count', `main..${BRANCH}`)).toBe('2');
    expect(await site.pulls()).toMatchObject([
      {
        isDraft: false,
        body: expect.stringMatching(
          /100 → 55[^]*✅ \*\*Try 1[^]*❌ \*\*Try 2:\*\* Make it 140[^]*✅ \*\*Try 3/,
        ),
      },
    ]);
  });

  test('a night that changes nothing, or fails, opens nothing and replaces nothing', async () => {
    const { project, site, onRemote } = await host({ work: [{ claim }] });
    expect(await cli(project, ...CHORE)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('There was nothing to change'),
    });
    expect(await site.pulls()).toEqual([]);

    project.script(writes('monday'));
    await cli(project, ...CHORE);
    project.script({ work: [{ claim }] });
    expect((await cli(project, ...CHORE)).code).toBe(0);
    project.script({ work: [{ write: { answer: 'half' }, claim: { complete: false } }] });
    expect((await cli(project, ...CHORE)).code).not.toBe(0);
    expect(await onRemote('show', `${BRANCH}:answer`)).toBe('monday');

    project.script(writes('whole'));
    expect(await cli(project, 'resume', 'chore', '--max-cost', '5')).toMatchObject({ code: 0 });
    expect([await onRemote('show', `${BRANCH}:answer`), (await site.pulls()).length]).toEqual([
      'whole',
      1,
    ]);
  });

  test("a chore opens a new pull request after a closed or a merged one, and never replaces a person's commit", async () => {
    const { project, site, push, onRemote } = await host(writes('monday'));
    await cli(project, ...CHORE);
    await site.close(1);
    project.script(writes('tuesday'));
    expect((await cliJson(project, ...CHORE)).at(-1)).toMatchObject({ pullRequest: { number: 2 } });
    await site.squash(2);
    project.script(writes('wednesday'));
    expect((await cliJson(project, ...CHORE)).at(-1)).toMatchObject({ pullRequest: { number: 3 } });

    const theirs = await push(BRANCH, { mine: 'by hand' });
    expect(await cli(project, ...CHORE)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('commits that no run made'),
    });
    expect(await onRemote('rev-parse', BRANCH)).toBe(theirs);
  });

  test("a comment on a plan's pull request is a reviewed step, once, and the base is merged in", async () => {
    const builds = { work: [{ sh: 'echo built > "p$CLAUDE_ITERATE_STEP"', claim }] };
    const { project, site, clone, push, onRemote } = await host(builds, {
      'PLAN.md': '## Phase 1: One\nDo it.\n\n## Phase 2: Two\nDo it.\n',
    });
    await cli(project, 'plan', 'run', ...FAST);
    await site.comment('owner', 1, 'Please rename it');
    await push('main', { other: 'new' });
    expect((await cli(project, 'pr', 'follow', 'plan', '--once')).code).toBe(0);
    expect(
      project
        .calls()
        .map(({ role, step }) => `${role} ${step}`)
        .slice(2),
    ).toEqual(['work feedback-1', 'review feedback-1']);
    expect(
      await onRemote('log', '--first-parent', '-2', '--format=%s', 'claude-iterate/plan'),
    ).toMatch(/^Merge origin\/main\nFeedback 1: /);

    const other = await clone({ work: [{ write: { p1: 'both' }, claim }] });
    await cli(other, 'plan', 'run', ...FAST);
    await push('main', { p1: 'theirs' });
    expect((await cli(other, 'pr', 'follow', 'plan', '--once')).code).toBe(0);
    expect(other.calls().map(({ step }) => step)).toEqual(['catch-up-1']);
  });
});
