import { rmSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { gitProject, isAlive, type TempProject, until, usageLimit } from '@ci/testkit';
import type { Page } from 'playwright-core';
import { afterAll, describe, expect, test } from 'vitest';
import { closeBrowser, expectText, openPage, startDashboard } from './browser.js';
import { cli, start, steerableProject } from './cli.js';
import { hasBrowser } from './launch-browser.js';
import { claim, realClientIn, write } from './real-client.js';

afterAll(closeBrowser);

const RUN = ['run', 'task', '--prompt', 'Do it', '--no-delay', '--no-verify'];
const complete = { complete: true };
const hangs = { say: 'Thinking', hang: true, result: null };
const code = (count: number) =>
  Array.from(
    { length: count },
    (_, at) => `export const aValueWithALongName${at} = 'some text';\n`,
  ).join('');

const button = (page: Page, name: string | RegExp) =>
  page.getByRole('button', { name, exact: true });
const fileIn = (page: Page, path: string) => page.locator(`#change [data-path="${path}"]`);

async function reportOf(project: TempProject, name = 'task', options = {}) {
  await cli(project, 'report', name, '--out', '../report.html');
  return openPage(pathToFileURL(project.path('../report.html')).href, options);
}

async function dashboardOf(project: TempProject, name = 'task', options = {}) {
  return openPage(`${(await startDashboard(project)).url}#/workspace/${name}`, options);
}

/** Presses Tab until the focus is on something that reads so. */
async function tabTo(page: Page, wanted: RegExp) {
  for (let presses = 0; presses < 80; presses++) {
    await page.keyboard.press('Tab');
    if (
      wanted.test(
        await page.evaluate('document.activeElement.ariaLabel ?? document.activeElement.innerText'),
      )
    )
      return;
  }
  throw new Error(`The keyboard cannot reach ${wanted}`);
}

describe.skipIf(!hasBrowser)('the whole change', () => {
  test('is shown file by file, concerns first and generated files folded, and can be read by keyboard', async () => {
    const project = gitProject({
      'a.js': code(20),
      'z.test.js': 'test(1)\n',
      'style.css': 'a{}\n',
    });
    const second = {
      'README.md': `${'word '.repeat(440)}\n`,
      'long.ts': code(1000),
      'package-lock.json': '{ "locked": 1 }\n',
    };
    project.script({
      work: [
        { sh: 'mv a.js b.js; rm z.test.js', claim: { complete: false } },
        { write: second, claim: complete },
      ],
    });
    await cli(project, ...RUN, '--branch', '--check', 'echo "a { color: red }" > style.css');
    const page = await reportOf(project);

    await expectText(page, /may have weakened the proof\s+z\.test\.js[^]*6 files changed/);
    const paths = await page
      .locator('.file-list button')
      .evaluateAll((all) => all.map((it) => (it as { title?: string }).title));
    expect(paths).toEqual([
      'z.test.js',
      'README.md',
      'b.js',
      'long.ts',
      'style.css',
      'package-lock.json',
    ]);
    expect(await fileIn(page, 'b.js').innerText()).toMatch(/a\.js → b\.js\s+renamed/);
    expect(await fileIn(page, 'style.css').innerText()).toContain('color: red');
    expect(
      await fileIn(page, 'long.ts')
        .locator('tr.added .token-keyword', { hasText: 'export' })
        .count(),
    ).toBe(1000);
    expect(await page.innerText('body')).not.toMatch(/too large|"locked"/);

    await tabTo(page, /6 files changed/);
    await page.keyboard.press('Enter');
    await tabTo(page, /Filter the files/);
    for (const key of ['Tab', 'End', 'Enter']) await page.keyboard.press(key);
    await expectText(page, '"locked"');
    expect(await page.locator(':focus').innerText()).toContain('package-lock.json');
  });

  test('in the dashboard, a large file is loaded on request, and a far one as it comes near', async () => {
    const project = gitProject();
    project.script({
      work: [
        {
          write: {
            'a.js': code(2000),
            'b.js': 'far();\n',
            'huge.txt': `${'x'.repeat(2_000_000)} the end\n`,
          },
          claim: complete,
        },
      ],
    });
    await cli(project, ...RUN);
    const page = await dashboardOf(project);
    await page.locator('.file-list button', { hasText: 'b.js' }).click();
    await expect.poll(() => fileIn(page, 'b.js').innerText()).toContain('far();');
    await fileIn(page, 'huge.txt').getByRole('button', { name: 'Load it' }).click();
    await fileIn(page, 'huge.txt').locator('tr.added', { hasText: 'the end' }).waitFor();
  });

  test("a pipeline shows each step's folder and artifacts, and all that a failed command printed", async () => {
    const project = gitProject({
      'flow.yaml': `steps:
  - id: make
    exec: { type: command, source: "seq -s, 900 | sed 's/.*/[&]/' > out.json" }
    output_artifacts: [{ name: numbers, path: out.json }]
  - id: break
    dependencies: [make]
    exec: { type: command, source: "seq -f 'line %g' 60; false" }
`,
    });
    await cli(
      project,
      'pipeline',
      'run',
      'flow.yaml',
      '--workspace',
      '../runs',
      '--max-attempts',
      '1',
    );
    await expectText(
      await reportOf(project, 'flow'),
      /Folders and artifacts[^]*runs\/\S+\/make[^]*\[1,2,3,.*,900\][^]*It printed\s+line 1\n[^]*line 60/,
    );
  });
});

describe.skipIf(!hasBrowser)('the list', () => {
  test('puts what needs a person first, finds it, and keeps its place and theme', async () => {
    const project = gitProject();
    project.script({
      work: [{ claim: { complete: false, blockers: ['A password'], worked: false } }],
    });
    await cli(project, ...RUN);
    project.script({ work: [{ claim: complete }] });
    await cli(project, ...RUN.with(1, 'finished'));
    for (let at = 0; at < 10; at++) await cli(project, 'init', `idle-${at}`);
    const page = await openPage((await startDashboard(project)).url, {
      viewport: { width: 390, height: 500 },
    });
    const rows = page.locator('a.row');
    await expectText(page, '1 needs you');
    expect(await rows.first().innerText()).toMatch(/Blocked\s+task/);

    const unverified = rows.filter({ hasText: 'finished' });
    expect(
      await page.evaluate(
        'new Set([...document.querySelectorAll("a .badge:not(.plain)")].map((it) => getComputedStyle(it).color)).size',
      ),
    ).toBe(2);
    const [badge, facts] = await Promise.all(
      ['.badge', '.facts'].map((it) => unverified.locator(it).boundingBox()),
    );
    expect(facts?.y).toBeGreaterThanOrEqual((badge?.y ?? NaN) + (badge?.height ?? NaN));

    await tabTo(page, /finished/);
    const place = await page.evaluate('scrollY');
    expect(place).toBeGreaterThan(0);
    await page.keyboard.press('Enter');
    await expectText(page, 'finished Completed, unverified');
    await page.evaluate('history.back()');
    await expect.poll(() => page.evaluate('scrollY')).toBe(place);
    await expect.poll(() => page.locator(':focus').innerText()).toContain('finished');

    await page.getByLabel('Search the runs').fill('PASSWORD');
    await expect.poll(() => rows.count()).toBe(1);
    await page.getByLabel('Search the runs').fill('');
    await button(page, /^Done or not run/).click();
    await expect.poll(() => rows.count()).toBe(11);

    await button(page, 'Use the dark theme').click();
    await page.reload();
    await button(page, 'Use the light theme').waitFor();
  });
});

describe.skipIf(!hasBrowser)('the controls', () => {
  test('a double click on Pause only pauses, and a crashed run can be stopped', async () => {
    const project = steerableProject({ work: [hangs] });
    const run = start(project, RUN);
    const { pid } = await until(() => project.calls()[0]);
    const page = await dashboardOf(project);
    await button(page, 'Pause').dblclick({ delay: 150 });
    await expectText(page, 'It pauses once its agents have finished');
    await button(page, 'Resume').click({ trial: true });
    expect(project.exists('claude-iterate/workspaces/task/.requests/pause')).toBe(true);

    run.child.kill('SIGKILL');
    await expectText(page, /task Crashed[^]*outlived the runner/);
    await button(page, 'Stop').click();
    await until(() => !isAlive(pid));
    await button(page, 'Stop').waitFor({ state: 'detached' });
  });

  test.for(['ends', 'crashes'])(
    'Resume is not offered while an altered file holds up a run that %s',
    async (ending) => {
      const project = steerableProject({
        work: [
          { write: { answer: 'altered' }, ...(ending === 'ends' ? { claim: complete } : hangs) },
        ],
      });
      const run = start(project, [...RUN, '--protect', 'answer', '--stagnation-threshold', '1']);
      await until(() => project.read('answer') === 'altered');
      if (ending === 'crashes') run.child.kill('SIGKILL');
      await run.ended;
      const page = await dashboardOf(project);
      await expectText(page, /answer was altered[^]*--accept-changes/);
      expect(await button(page, 'Resume').count()).toBe(0);
      project.write({ answer: 'wrong' });
      await button(page, 'Resume').waitFor();
    },
  );

  test('on the real client, a note waits in view, and Resume takes it and the one typed beside it', async () => {
    const { project, conversations } = await realClientIn(steerableProject({}), (it) =>
      it.role === 'reviewer'
        ? [{ tool: 'StructuredOutput', input: { verdict: 'pass', summary: 'Good.', issues: [] } }]
        : [write(`work-${it.number}`, 'done'), claim(it), { say: 'Done.' }],
    );
    await cli(project, ...RUN);
    const page = await dashboardOf(project);
    await expectText(page, 'task Completed');
    expect(await button(page, 'Resume').count()).toBe(0);

    // The page moves the focus to its heading just after it is drawn.
    await page.locator('h1:focus').waitFor();
    await tabTo(page, /A note for the agent/);
    await page.keyboard.type('Add a changelog\n');
    await expectText(page, 'Your note waits for an agent: Add a changelog');
    expect((await cli(project, 'show', 'task')).stdout).toContain(
      'A note waits for the next agent: Add a changelog',
    );
    // The note can be in view before the server has answered, and that answer empties the field.
    await page.locator('form[aria-busy="false"]').waitFor();
    await page.keyboard.type('And keep it short');
    await tabTo(page, /Resume/);
    await page.keyboard.press('Enter');
    await expectText(page, /task Completed[^]*Iterations\s+2/);
    expect(conversations[1]?.prompt).toMatch(/Add a changelog[^]*And keep it short/);
    expect(await page.innerText('body')).not.toContain('Your note waits');
  });
});

describe.skipIf(!hasBrowser)('times and waits', () => {
  test("a phase that another's usage limit holds is waiting, until a time in the reader's zone", async () => {
    const resetsAt = Math.floor(Date.now() / 60_000) * 60 + 7200;
    const project = gitProject({
      'PLAN.md': '## Phase 1: Limited\n## Phase 2: Crashed\n## Phase 3: Unfinished\n',
      '../home/hold-limit': '',
      '../home/hold-others': '',
    });
    const waitsFor = (name: string) => `while [ -e "$HOME/hold-${name}" ]; do sleep 0.05; done`;
    const works = `${waitsFor('others')}; touch "p$CLAUDE_ITERATE_STEP"`;
    project.script({
      phases: {
        1: [{ sh: waitsFor('limit'), ...usageLimit(resetsAt * 1000) }],
        2: [{ sh: works, exit: 1, result: null }],
        3: [{ sh: works, claim: { complete: false } }],
      },
    });
    start(project, ['plan', 'run', '--parallel', '3', '--independent', '--retry-delay', '0']);
    const page = await dashboardOf(project, 'plan', {
      timezoneId: 'Asia/Kolkata',
      locale: 'en-GB',
    });

    // The limit is met while the other two agents work, and they end only once it is known.
    await until(() => project.calls().length === 3);
    rmSync(project.path('../home/hold-limit'));
    await expectText(page, 'The agent met a usage limit');
    rmSync(project.path('../home/hold-others'));

    // The crashed phase first waits for its own retry, so "Waiting" alone does not show a hold.
    const held = page
      .getByRole('region', { name: 'Now' })
      .getByText('Held back by Phase 1: Limited, where the agent met a usage limit');
    await expect.poll(() => held.count(), { timeout: 30_000 }).toBe(2);
    expect(await page.locator('.node', { hasText: 'Waiting' }).count()).toBe(3);
    const hour = new Date((resetsAt + 5.5 * 3600) * 1000).toISOString().slice(11, 14);
    const later = new Date((resetsAt + 5.5 * 3600 + 300) * 1000).toISOString().slice(11, 14);
    await expectText(page, new RegExp(`Waiting until (.*, )?(${hour}|${later})`));
  });

  test('a run of several days shows its dates', async () => {
    const project = gitProject();
    project.script({
      work: [{ write: { a: '' }, claim: { complete: false } }, { claim: complete }],
    });
    await cli(project, ...RUN);
    const path = 'claude-iterate/workspaces/task/events.jsonl';
    let day = '01';
    const moved = project
      .read(path)
      .split('\n')
      .map((line) => {
        if (line.includes('"attempt":2')) day = '03';
        return line.replace(/"time":"[^"]*"/, `"time":"2030-03-${day}T12:00:00.000Z"`);
      });
    project.write({ [path]: moved.join('\n') });
    await expectText(
      await reportOf(project, 'task', { locale: 'en-US', timezoneId: 'UTC' }),
      /From Mar 1.* to Mar 3[^]*Mar 3, 12:00:00[^]*Mar 1, 12:00:00/,
    );
  });
});
