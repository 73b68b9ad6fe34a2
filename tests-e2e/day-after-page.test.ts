import { pathToFileURL } from 'node:url';
import { plan, type Script, type TempProject } from '@ci/testkit';
import type { Page } from 'playwright-core';
import { afterAll, describe, expect, test } from 'vitest';
import { closeBrowser, expectText, openPage, startDashboard } from './browser.js';
import { cli, start, steerableProject } from './cli.js';
import { hasBrowser } from './launch-browser.js';

afterAll(closeBrowser);

const claim = { complete: true };
const GOAL = ['run', 'task', '--prompt', 'Do it', '--no-delay', '--no-verify'];
const PLAN = ['plan', 'run', '--name', 'task', '--evidence', 'off', '--stagnation-threshold', '1'];
const APART = ['--parallel', '2', '--independent'];
const asks = {
  claim: { complete: false, worked: false, blockers: [`${'Which port? '.repeat(60)}Say so.`] },
};
const waits = (file: string) =>
  `until [ -e "$CLAUDE_ITERATE_PROJECT/../${file}" ]; do sleep 0.05; done`;
const builds = { sh: 'printf "one\\ntwo\\nthree\\nfour\\n" > "p$CLAUDE_ITERATE_STEP"', claim };

function planProject(script: Script) {
  const project = steerableProject({ work: [builds], ...script });
  project.write({ 'PLAN.md': plan('A\nDo a.', 'B\nDo b.') });
  return project;
}

async function openRun(project: TempProject, options?: Parameters<typeof openPage>[1]) {
  return openPage(`${(await startDashboard(project)).url}#/workspace/task`, options);
}

async function openReport(project: TempProject) {
  await cli(project, 'report', 'task', '--out', '../report.html');
  return openPage(pathToFileURL(project.path('../report.html')).href);
}

const lineOf = (page: Page, path: string, number: number) =>
  page
    .locator(`#change [data-path="${path}"]`)
    .getByRole('button', { name: `Comment on line ${number}` });

describe.skipIf(!hasBrowser)('the day after, in a browser', () => {
  test('comments are picked by mouse and keyboard, survive a reload, and become a step whose change is shown alone', async () => {
    const project = planProject({
      phases: { 'feedback-1': [{ sh: 'sed -i s/two/2/ p1', claim }] },
    });
    await cli(project, ...PLAN, '--branch');
    const page = await openRun(project);

    await lineOf(page, 'p1', 2).hover();
    await page.mouse.down();
    await lineOf(page, 'p1', 3).hover();
    await page.mouse.up();
    await page.getByLabel('Comment on p1, lines 2 to 3').fill('Use digits.\n<b>Both</b> of them.');
    await lineOf(page, 'p2', 1).focus();
    for (const key of ['ArrowDown', 'Shift+ArrowDown', 'Shift+ArrowDown', 'Enter'])
      await page.keyboard.press(key);
    await page.keyboard.type('Fine');
    await lineOf(page, 'p1', 1).click();
    await lineOf(page, 'p1', 4).click({ modifiers: ['Shift'] });
    await expectText(page, 'Comment on p1, lines 1 to 4');

    await page.reload();
    await expect
      .poll(() => page.getByLabel('Comment on p2, lines 2 to 4').inputValue())
      .toBe('Fine');
    project.write({ other: 'new' });
    project.git('add', 'other');
    project.git('commit', '--message=Main moves');
    await page.getByRole('button', { name: 'Send 2 comments and resume' }).click();
    await expectText(page, /task Completed[^]*and 1 follow-up/);
    expect(project.calls('work')[2]?.prompt).toContain(
      'In p1, lines 2 to 3:\n\n    +two\n    +three\n\nUse digits.\n<b>Both</b> of them.\n\nIn p2, lines 2 to 4:',
    );
    expect(await page.locator('textarea').count()).toBe(0);

    await page.getByLabel('Only since your review').check();
    await expect
      .poll(() => page.locator('#change :is(tr.added, tr.removed) td:last-child').allInnerTexts())
      .toEqual(['two', '2']);
  });

  test('a blocked phase of a live plan needs you, and is answered in its own box, on a phone', async () => {
    const project = planProject({
      phases: { 1: [asks, builds], 2: [{ ...builds, sh: `${waits('go')}; ${builds.sh}` }] },
    });
    const run = start(project, [...PLAN, ...APART]);
    const page = await openPage((await startDashboard(project)).url, {
      viewport: { width: 375, height: 700 },
    });
    await expectText(page, /1 needs you · 1 live[^]*Blocked: Phase 1: A/);
    await page.getByRole('link', { name: /task/ }).click();
    await expectText(page, asks.claim.blockers[0] ?? '');
    for (const control of await page
      .locator('form :is(button, textarea, input[type=text], label), .back')
      .all())
      expect((await control.boundingBox())?.height).toBeGreaterThanOrEqual(44);

    await page.getByLabel('Your answer to Phase 1: A').fill('8080');
    await page.getByRole('button', { name: 'Answer' }).click();
    await expectText(page, '1 file changed');
    project.write({ '../go': '' });
    expect((await run.ended).code).toBe(0);
    expect(
      project.calls().flatMap(({ step, prompt }) => (prompt.includes('\n8080\n') ? step : [])),
    ).toEqual(['1']);
  });

  test('a completed run needs you for an unread note, a failed verify or an open concern', async () => {
    const project = steerableProject({ work: [{ write: { answer: 'right' }, claim }] });
    project.write({ 'a.test.js': 'test("a", () => {});\n' });
    const goal = (name: string) =>
      cli(project, ...GOAL.with(1, name), '--check', 'grep right answer');
    for (const name of ['fine', 'noted', 'disproved']) await goal(name);
    await cli(project, 'tell', 'noted', 'More');
    project.script({ work: [{ sh: 'rm a.test.js', claim }], review: [{ verdict: 'fail' }] });
    await cli(project, 'verify', 'disproved');
    await goal('doubted');
    const page = await openPage((await startDashboard(project)).url);
    await expectText(page, '3 need you');
    expect(await page.getByRole('region', { name: 'Needs you' }).innerText()).toMatch(
      /doubted\s+No reviewer[^]*noted\s+No agent has read|noted\s+No agent has read[^]*doubted\s+No reviewer/,
    );
    await expectText(page, /disproved\s+A later verify failed/);
  });

  test('a report says that the tip is not the proven commit, and shows a change of mode beside that of content', async () => {
    const project = steerableProject({
      work: [{ sh: 'echo right > answer; chmod +x answer', claim }],
    });
    await cli(project, ...GOAL, '--branch', '--check', 'grep right answer');
    await expectText(await openReport(project), /Verified\s+Yes[^]*mode 100644 → 100755/);
    const later = project.git(
      'commit-tree',
      '-m',
      'Later',
      '-p',
      'claude-iterate/task',
      'main^{tree}',
    );
    project.git('branch', '--force', 'claude-iterate/task', later);
    const moved = new RegExp(
      `Verified\\s+No[^]*is ${later.slice(0, 7)}, which is not the proven commit`,
    );
    await expectText(await openReport(project), moved);
    await expectText(await openRun(project), moved);
  });

  test('a pipeline shows a failed contract that need not pass, counts the artifacts that it leaves out, and takes no note that nobody reads', async () => {
    const project = steerableProject({});
    const step = {
      id: 'many',
      exec: {
        type: 'command',
        source: 'mkdir output/all; for n in $(seq 130); do echo $n > output/all/$n; done',
      },
      output_artifacts: [{ name: 'all', path: 'output/all' }],
      handover: { contract: { type: 'test_suite', command: 'false', must_pass: false } },
    };
    project.write({ 'flow.yaml': JSON.stringify({ steps: [step] }) });
    await cli(project, 'pipeline', 'run', 'flow.yaml', '--name', 'task', '--workspace', '../runs');
    await cli(project, 'resume', 'task');
    const page = await openRun(project);
    await expectText(page, /false failed, and need not pass[^]*and 30 more files/);
    expect(await page.innerText('body')).not.toMatch(/checks still pass/i);
    await page.getByLabel('A note for the agent').fill('Faster');
    await page.getByRole('button', { name: 'Tell' }).click();
    await expectText(page, 'No note was left');
  });

  test("a live run's count of files follows its landings, and its final checks are no agent's work", async () => {
    const project = planProject({
      phases: { 2: [{ ...builds, sh: `${waits('go')}; ${builds.sh}` }] },
    });
    const run = start(project, [...PLAN, '--branch', '--check', `! test -e p2 || ${waits('end')}`]);
    const page = await openRun(project);
    await expectText(page, '1 file changed');
    project.write({ '../go': '' });
    await expectText(page, /Checking/);
    expect(await page.innerText('body')).not.toContain('is working');
    project.write({ '../end': '' });
    await expect
      .poll(() => page.locator('.to-change').innerText(), { timeout: 30_000 })
      .toContain('2 files changed');
    await run.ended;
  });

  test('a restart of a waiting run says that nothing was restarted, and a half-typed note survives a reload', async () => {
    const project = steerableProject({ work: [{ exit: 1, result: null }] });
    start(project, [...GOAL, '--retry-delay', '5m']);
    const page = await openRun(project);
    await expectText(page, 'task Waiting');
    await page.getByLabel('A note for the agent').fill('Half a th');
    await page.reload();
    await page.getByLabel('Restart the attempt').check();
    expect(await page.getByLabel('A note for the agent').inputValue()).toBe('Half a th');
    await page.getByRole('button', { name: 'Tell' }).click();
    await expectText(page, 'No agent is at work, so none was restarted');
  });

  test('a run that is blocked on a denied tool can be told to do without, and resumed', async () => {
    const denied = {
      result: {
        permission_denials: [{ tool_name: 'Bash', tool_input: { command: 'npm install' } }],
      },
    };
    const project = steerableProject({ work: [denied, { write: { answer: 'right' }, claim }] });
    expect((await cli(project, ...GOAL, '--stagnation-threshold', '1')).stdout).toContain(
      '--allow',
    );
    const page = await openRun(project);
    await page.getByLabel('A note for the agent').fill('Do without it');
    await page.getByRole('button', { name: 'Resume' }).click();
    await expectText(page, 'task Completed');
  });

  test('a change that could not be loaded is asked for again', async () => {
    const project = steerableProject({ work: [{ write: { answer: 'right' }, claim }] });
    await cli(project, ...GOAL);
    const page = await openPage((await startDashboard(project)).url);
    let failures = 0;
    await page.route(/deliverables/, (route) =>
      failures++ === 0 ? route.abort() : route.continue(),
    );
    await page.getByRole('link', { name: /task/ }).click();
    await expectText(page, 'The whole change');
    expect(failures).toBe(2);
  });
});
