import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { type IncomingMessage, request } from 'node:http';
import { gitProject, isAlive, until } from '@ci/testkit';
import { afterAll, describe, expect, test } from 'vitest';
import { closeBrowser, expectText, openPage, startDashboard } from './browser.js';
import { cli, start, steerableProject } from './cli.js';
import { hasBrowser } from './launch-browser.js';
import { headless, supervised } from './supervise.js';

afterAll(closeBrowser);

const RUN = ['run', 'task', '--prompt', 'Do it', '--check', 'true', '--no-delay'];
const hangs = { say: 'Thinking <b>hard</b>', hang: true, result: null };
const finishes = { write: { answer: 'right\n' }, claim: { complete: true } };

async function statusOf(url: string, headers = {}, body?: object) {
  const asked = request(url, { headers, method: body ? 'POST' : 'GET' }).end(
    body && JSON.stringify(body),
  );
  const [response] = (await once(asked, 'response')) as [IncomingMessage];
  response.destroy();
  return response.statusCode;
}

test('it answers only to its token, its own address and its own page', async () => {
  const project = steerableProject({ work: [hangs] });
  const run = start(project, RUN);
  await until(() => project.calls()[0]);
  const { url, port } = await startDashboard(project);
  const { origin, search } = new URL(url);
  const stop = { workspace: 'task', action: 'stop' };
  expect(origin).toBe(`http://127.0.0.1:${port}`);

  for (const path of ['/', '/events', '/diff', '/deliverables', '/file', '/steer']) {
    const body = path === '/steer' ? stop : undefined;
    const refusals = await Promise.all([
      statusOf(origin + path, {}, body),
      statusOf(`${origin}${path}?token=${'x'.repeat(43)}`, {}, body),
      statusOf(origin + path + search, { host: `elsewhere.test:${port}` }, body),
      statusOf(origin + path + search, { origin: 'http://elsewhere.test' }, body),
      statusOf(origin + path + search, { origin: 'null' }, body),
    ]);
    expect(refusals).toEqual([403, 403, 403, 403, 403]);
  }
  expect(await statusOf(`${origin}/steer${search}`, {}, { ...stop, workspace: '../task' })).toBe(
    400,
  );
  expect(run.child.exitCode).toBeNull();

  expect(await statusOf(`${origin}/steer${search}`, { origin }, stop)).toBe(200);
  expect((await run.ended).code).toBe(130);
});

test('a port that is taken is refused with a way out, and Ctrl+C ends it', async () => {
  const project = gitProject();
  const first = await startDashboard(project);
  expect(await cli(project, 'dashboard', '--port', String(first.port))).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/is in use[^]*--port 0/),
  });
  first.child.kill('SIGINT');
  expect((await first.ended).code).toBe(0);
  expect(project.git('status', '--short')).toBe('');
});

describe.skipIf(!hasBrowser)('in a browser', () => {
  test('a run appears by itself, and is told, paused, resumed, stopped and resumed again', async () => {
    const waits = {
      sh: 'while [ ! -e ../go ]; do sleep 0.05; done; echo 1 > more',
      claim: { complete: false },
    };
    const project = steerableProject({ work: [hangs, waits, hangs, finishes] });
    const page = await openPage((await startDashboard(project)).url);
    const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
    await expectText(page, 'Nothing has run here yet');

    const run = start(project, RUN);
    await page.getByRole('link', { name: /Running\s+task/ }).press('Enter');
    await expectText(page, /claude is working[^]*Thinking <b>hard<\/b>/);

    await page.getByLabel('Restart the attempt').check();
    await page.getByLabel('A note for the agent').fill('Try the other way');
    await page.getByLabel('A note for the agent').press('Enter');
    await until(() => project.calls()[1]?.prompt.includes('Try the other way'));
    await expectText(page, /Note\s+Try the other way/);

    await press('Pause');
    await expectText(page, 'It pauses once its agents have finished');
    project.write({ '../go': '' });
    await expectText(page, 'task Paused');
    expect(project.calls()).toHaveLength(2);
    await press('Resume');
    const { pid } = await until(() => project.calls()[2]);

    await expectText(page, 'Resumed.');
    await press('Stop');
    expect((await run.ended).code).toBe(130);
    expect(isAlive(pid)).toBe(false);

    await expectText(page, /task Interrupted[^]*Stopped\./);
    await press('Resume');
    await expectText(page, /task Completed[^]*Verified\s+Yes/);
    await page.locator('.attempts summary').first().press('Enter');
    await expect.poll(() => page.locator('tr.added').first().innerText()).toContain('right');
  });

  test('the page says when the dashboard is gone, and finds it again', async () => {
    const project = steerableProject({ work: [finishes] });
    const first = await startDashboard(project);
    const page = await openPage(first.url);
    await expectText(page, 'Live');
    first.child.kill('SIGKILL');
    await expectText(page, 'The page reconnects by itself');

    await cli(project, ...RUN);
    await startDashboard(project, first.port);
    await expectText(page, /Live[^]*Completed\s+task/);
  });

  test('a runner that died and a journal that is damaged are each shown for what they are', async () => {
    const project = steerableProject({ work: [hangs] });
    const run = start(project, RUN);
    await until(() => project.calls()[0]);
    await cli(project, 'init', 'other');
    const page = await openPage(`${(await startDashboard(project)).url}#/workspace/task`);
    await expectText(page, 'task Running');
    run.child.kill('SIGKILL');
    await expectText(page, /task Crashed[^]*claude-iterate resume task/);
    // While the journal can still say which agent was left running.
    await cli(project, 'stop', 'task');

    appendFileSync(project.path('claude-iterate/workspaces/task/events.jsonl'), 'torn\ntorn\n');
    await expectText(page, /task Unreadable[^]*events\.jsonl/);
    await page.getByRole('link', { name: 'All runs' }).click();
    await expectText(page, /Unreadable\s+task/);
    await expectText(page, /Not run\s+other/);
    await page.evaluate('location.hash = "#/workspace/nothing"');
    await expectText(page, 'nothing Not found');
  });

  test('a supervised terminal shows its tasks and screen, and is sent a message and stopped', async () => {
    const { project, heard } = await supervised(
      () => ({ say: 'Pondering.' }),
      '- [x] 1. Begin\n- [ ] 2. Finish\n',
    );
    project.env.CLAUDE_ITERATE_IDLE_TIMEOUT = '300';
    const supervisor = headless(project, '--prompt', 'Start');
    const page = await openPage((await startDashboard(project)).url);
    await page.getByRole('link', { name: '1 of 2 tasks' }).click();
    await expectText(page, /default Ready[^]*Next: 2\. Finish[^]*Pondering\./);

    await page.getByLabel('A message for Claude Code').fill('Hurry up');
    await page.getByRole('button', { name: 'Tell' }).click();
    await until(() => heard.some((it) => it.includes('Hurry up')));
    await expectText(page, 'Sent.');
    await page.getByRole('button', { name: 'Stop' }).click();
    expect((await supervisor.ended).code).toBe(130);
    await expectText(page, 'default Interrupted');
  });
});
