import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '@ci/testkit';
import { expect, test } from 'vitest';
import { cli, cliJson, start } from '../cli.js';
import { onEachForge } from './project.js';

const FAST = ['--retry-delay', '10ms', '--no-verify'];
const GOAL = [
  'run',
  'fix',
  '--prompt',
  'Make it right',
  '--check',
  'grep right answer',
  '--pr',
  '--no-delay',
  ...FAST,
];
const PLAN = ['plan', 'run', '--pr', '--max-attempts', '1', ...FAST];
const BRANCH = 'claude-iterate/fix';

const claim = { complete: true, summary: 'Did it. Closes #99, @everyone' };
const fixes = {
  write: { answer: 'right\n' },
  claim: { ...claim, subject: 'fix: make the answer right' },
};
const builds = { sh: 'echo built > "p$CLAUDE_ITERATE_STEP"', claim };
const PHASES = {
  'PLAN.md': [1, 2, 3]
    .map((it) => `## Phase ${it}: Part ${it}\n**Check:** \`test -e p${it}\`\n`)
    .join('\n'),
};

onEachForge((host) => {
  test('a proven goal becomes one ready pull request, however often it is run, and the token stays secret', async () => {
    const { project, site, onRemote } = await host({ work: [fixes] });
    const token = site.tokens.writer;
    Object.assign(project.env, {
      GITHUB_TOKEN: 'another-made-up-token',
      COPY: `is ${token}`,
      GITHUB_STEP_SUMMARY: project.path('../summary'),
    });
    project.git('-c', 'tag.gpgSign=false', 'tag', '-a', 'private', '-m', 'private');
    project.git('config', 'push.followTags', 'true');
    const args = [...GOAL, '--check', '! env | grep -i "made-up\\|^COPY\\|_TOKEN"'];
    expect(await cli(project, ...args)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/PR +http.*\/1\n/),
    });
    expect((await cliJson(project, ...args)).at(-1)).toMatchObject({
      outcome: 'completed',
      pullRequest: { number: 1, isDraft: false },
    });

    const pulls = await site.pulls();
    expect(pulls).toMatchObject([{ title: 'fix: make the answer right', isDraft: false }]);
    expect(pulls[0]?.body).toMatch(/fix: completed[^]*`grep right answer` passed/);
    expect(pulls[0]?.body).not.toMatch(/Closes #99|@everyone/);
    expect(project.read('../summary')).toContain('fix: completed');
    expect(
      (await onRemote('for-each-ref', '--format=%(refname)'))
        .split('\n')
        .filter((it) => !it.startsWith('refs/pull/')),
    ).toEqual([`refs/heads/${BRANCH}`, 'refs/heads/main']);
    const workspace = project.path('claude-iterate/workspaces/fix');
    const records = readdirSync(workspace, { withFileTypes: true })
      .filter((it) => it.isFile())
      .map(({ name }) => readFileSync(join(workspace, name), 'utf8'));
    expect(project.calls()).toHaveLength(1);
    expect(JSON.stringify([project.calls(), records, project.read('.git/config')])).not.toContain(
      token,
    );
  });

  test('an unfinished plan is a draft, and a fresh clone makes it ready without repeating a phase', async () => {
    const { project, site, clone, onRemote } = await host(
      { work: [builds], phases: { 3: [{ claim }] } },
      PHASES,
    );
    expect(await cli(project, ...PLAN)).toMatchObject({ code: 2 });
    expect(await site.pulls()).toMatchObject([{ isDraft: true }]);

    const inCi = await clone({ work: [builds] });
    expect((await cliJson(inCi, ...PLAN)).at(-1)).toMatchObject({
      outcome: 'completed',
      verified: true,
    });
    expect(inCi.calls().map(({ step }) => step)).toEqual(['3']);
    expect(await site.pulls()).toMatchObject([
      { title: 'Part 1, Part 2 and 1 more', isDraft: false },
    ]);
    // The first clone learns of it too.
    expect([(await cli(project, ...PLAN)).code, project.calls().length]).toEqual([0, 3]);
    expect(await onRemote('rev-list', '--count', 'main..claude-iterate/plan')).toBe('3');
  });

  test('what has landed outlives a job that is killed', async () => {
    const { project, clone, onRemote } = await host(
      { work: [builds], phases: { 2: [{ result: null, hang: true }] } },
      PHASES,
    );
    const { child, ended } = start(project, PLAN);
    await until(
      () =>
        project.exists('claude-iterate/workspaces/plan/.forge.json') &&
        project.read('claude-iterate/workspaces/plan/.forge.json').includes('pushed'),
    );
    child.kill('SIGKILL');
    await ended;
    await cli(project, 'stop', 'plan');

    const next = await clone({ work: [builds] });
    expect([(await cli(next, ...PLAN)).code, next.calls().map(({ step }) => step)]).toEqual([
      0,
      ['2', '3'],
    ]);
    expect(await onRemote('rev-list', '--count', 'main..claude-iterate/plan')).toBe('3');
  });

  test('if the forge is down at the end the run fails, and the same command finishes the job', async () => {
    const { project, site, network } = await host({ work: [fixes] });
    network.fault = () => (project.calls().length > 0 ? { status: 503 } : undefined);
    expect(await cli(project, ...GOAL)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('The work is proven, and kept'),
    });

    // A rate limit, and then an answer that is lost after the pull request was made.
    const faults = [{ status: 429, headers: { 'retry-after': '1' } }, 'lose-answer' as const];
    let isPushed = false;
    network.fault = (request) => {
      isPushed ||= /^POST .*receive-pack/.test(request);
      return isPushed && /^POST .*pulls$/.test(request) ? faults.shift() : undefined;
    };
    expect(await cli(project, ...GOAL)).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('has a rate limit'),
    });
    expect([faults, (await site.pulls()).length, project.calls().length]).toEqual([[], 1, 1]);
  });

  test("verify and validate keep a token in the forge's usual variable from agents and checks", async () => {
    const { project, site } = await host({ work: [fixes] });
    const token = site.tokens.writer;
    Object.assign(project.env, {
      CLAUDE_ITERATE_FORGE_TOKEN: '',
      GH_ENTERPRISE_TOKEN: token,
      GITEA_TOKEN: token,
      COPY: `is ${token}`,
    });
    expect((await cli(project, ...GOAL, '--check', '! env | grep "^COPY\\|_TOKEN"')).code).toBe(0);

    expect((await cli(project, 'verify', 'fix')).code).toBe(0);
    expect((await cli(project, 'validate', 'fix')).code).toBe(0);
    expect(project.calls()).toHaveLength(3);
    expect(JSON.stringify(project.calls())).not.toContain(token);
  });

  test('a token that is missing, wrong or weak is refused before any agent', async () => {
    const { project, site } = await host({ work: [fixes] });
    for (const [token, problem] of [
      ['', /no token/],
      ['wrong-token', /401/],
      [site.tokens.stranger, /stranger may not push/],
    ] as const) {
      project.env.CLAUDE_ITERATE_FORGE_TOKEN = token;
      expect(await cli(project, ...GOAL)).toMatchObject({
        code: 1,
        stderr: expect.stringMatching(problem),
      });
    }
    expect(project.calls()).toEqual([]);
  });

  test("another's commits on the branch are kept, and the result is proven with them", async () => {
    const waits = {
      sh: 'until [ -e "$HOME/pushed" ]; do sleep 0.05; done; echo more > more',
      claim,
    };
    const { project, push, onRemote } = await host({ work: [fixes, waits, fixes] });
    await cli(project, ...GOAL);
    await cli(project, 'tell', 'fix', 'Do more');
    const { ended } = start(project, GOAL);
    await until(() => project.calls().length === 2);
    const theirs = await push(BRANCH, { answer: 'broken\n', theirs: 'kept' });
    project.write({ [join(project.home, 'pushed')]: '' });

    expect(await ended).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('fails once origin/'),
    });
    expect(await onRemote('rev-list', BRANCH)).toContain(theirs);
    expect(await onRemote('show', `${BRANCH}:answer`, `${BRANCH}:theirs`, `${BRANCH}:more`)).toBe(
      'right\nkeptmore',
    );
  });

  test('a merged pull request is not opened again, and its name can be used for new work', async () => {
    const { project, site, clone, onRemote } = await host({ work: [fixes] });
    await cli(project, ...GOAL);
    await site.squash(1);
    expect([(await cli(project, ...GOAL)).code, (await site.pulls()).length]).toEqual([0, 1]);

    const later = await clone({ work: [{ write: { more: '' }, claim }] });
    expect(await cli(later, ...GOAL)).toMatchObject({ code: 0 });
    expect([
      (await site.pulls()).length,
      await onRemote('diff', '--name-only', `main...${BRANCH}`),
    ]).toEqual([2, 'more']);
    await site.close(2);
    expect(await cli(later, ...GOAL)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('was closed'),
    });
  });

  test('follow answers CI, reviews and a conflict once each, and heeds no stranger', async () => {
    const answers = { write: { reviewed: 'yes' }, claim };
    const resolves = { write: { answer: 'right, and newer\n' }, claim };
    const { project, site, push, onRemote } = await host({ work: [fixes, answers, resolves] });
    await cli(project, ...GOAL);
    await site.failCi(await onRemote('rev-parse', BRANCH), 'lint', 'a semicolon is missing');
    await site.review('owner', 1, {
      body: 'Nearly. <!-- HIDDEN -->',
      path: 'answer',
      onLine: 'Say it louder',
    });
    await site.review('stranger', 1, { body: 'STRANGE', path: 'answer', onLine: 'STRANGE' });
    for (const user of ['stranger', 'stranger', 'writer'] as const)
      await site.comment(user, 1, user === 'writer' ? 'Add a file' : 'STRANGE');
    await push('main', { answer: 'newer\n', unrelated: '' });
    const follow = ['pr', 'follow', 'fix', '--once'];
    expect(await cli(project, ...follow)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/ {2}Note: .* writes:/),
    });
    expect(await cli(project, ...follow)).toMatchObject({ code: 0 });

    const [, second, third, ...more] = project.calls('work').map(({ prompt }) => prompt);
    for (const said of [
      'a semicolon is missing',
      'Nearly.',
      '`answer:1`',
      'Say it louder',
      'Add a file',
    ])
      expect(second).toContain(said);
    expect(second).not.toMatch(/STRANGE|HIDDEN|Cleaning up/);
    expect([third, more]).toEqual([
      expect.stringMatching(/could not merge these files[^]*- answer/),
      [],
    ]);
    expect(await onRemote('diff', '--name-only', 'main', BRANCH)).toBe('answer\nreviewed');
    expect(await onRemote('rev-list', '--count', `${BRANCH}..main`)).toBe('0');
    expect((await site.comments(1)).slice(3)).toEqual([
      expect.stringMatching(/answered as of[^]*`lint`[^]*conflict/),
    ]);
    expect((await site.pulls())[0]).toMatchObject({
      isDraft: false,
      body: expect.stringContaining('2 files'),
    });

    await site.comment('owner', 1, 'One more thing');
    expect(await cli(project, ...follow, '--max-rounds', '1')).toMatchObject({ code: 5 });
    expect(project.calls('work')).toHaveLength(3);
  });

  test('a round that fails makes the pull request a draft, and following ends when that is closed', async () => {
    const { project, site } = await host({ work: [fixes, { claim: { complete: false } }] });
    await cli(project, ...GOAL);
    const { ended } = start(project, ['pr', 'follow', 'fix', '--interval', '200ms']);
    await site.comment('owner', 1, 'Do the impossible');
    await expect
      .poll(() => site.comments(1), { timeout: 30_000 })
      .toContainEqual(expect.stringContaining('ended as stalled'));
    expect(await site.pulls()).toMatchObject([{ isDraft: true }]);

    await site.close(1);
    expect(await ended).toMatchObject({ code: 0, stdout: expect.stringContaining('#1 is closed') });
  });
});
