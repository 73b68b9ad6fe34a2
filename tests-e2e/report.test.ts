import { appendFileSync, statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { apiFailure, gitProject, plainProject, type TempProject } from '@ci/testkit';
import { afterAll, describe, expect, test } from 'vitest';
import { closeBrowser, expectText, openPage } from './browser.js';
import { cli } from './cli.js';
import { hasBrowser } from './launch-browser.js';

afterAll(closeBrowser);

const RUN = ['run', 'task', '--prompt', 'Get it right', '--no-delay', '--retry-delay', '0'];
const CHECK = ['--check', 'cat answer; grep -q right answer'];
const JOURNAL = 'claude-iterate/workspaces/task/events.jsonl';
const complete = { complete: true };

const PLAN = `## Phase 1: Left
**Depends on:** none

## Phase 2: Right
**Depends on:** none

## Phase 3: Join
**Depends on:** Phase 1, Phase 2
`;

async function reportOf(project: TempProject, name = 'task') {
  expect(await cli(project, 'report', name, '--out', '../out/report.html')).toMatchObject({
    code: 0,
  });
  return pathToFileURL(project.path('../out/report.html')).href;
}

describe.skipIf(!hasBrowser)('in a browser', () => {
  test('a report tells the outcome, and what each attempt said, changed and was refused', async () => {
    const project = gitProject({ answer: 'wrong\n' });
    const denied = { tool_name: 'Bash', tool_input: { command: 'make deploy' } };
    project.script({
      work: [
        {
          write: { answer: 'still wrong\n' },
          claim: complete,
          result: { permission_denials: [denied] },
        },
        apiFailure('overloaded', 529),
        { write: { answer: 'right\n' }, claim: { ...complete, summary: 'Made it right' } },
      ],
    });
    await cli(project, ...RUN, ...CHECK);
    const page = await openPage(await reportOf(project));

    await expectText(page, /task Completed[^]*Verified\s+Yes[^]*Cost\s+\$0\.75[^]*What to do next/);
    expect(await page.locator('.track').getAttribute('aria-label')).toMatch(
      /Rejected, Cut short, Waiting, Done$/,
    );
    expect(await page.getByRole('img', { name: 'The cost rises to $0.75' }).count()).toBe(1);
    await expectText(page, /Made it right[^]*It is a pass[^]*still wrong[^]*right/);

    await page.locator('.span.rejected').click();
    await expectText(page, /Before any work, .* already failed/);
    const first = page.locator('.attempts > li').nth(-2);
    await expect
      .poll(() => first.innerText())
      .toMatch(/make deploy[^]*--allow[^]*Failed[^]*still wrong/);
    expect(await first.locator('tr.removed').innerText()).toContain('wrong');
  });

  test('unverified steps come first and stay among what went wrong, and a survivor marks its line', async () => {
    const project = gitProject({
      'PLAN.md':
        '## Phase 1: Code\n\n## Phase 2: Move\n\n## Phase 3: Seen\n**Check:** `test -f seen`\n',
    });
    const code = 'const a = 1;\n';
    const phases = {
      1: [{ write: { 'a.js': code, 'test/a.sh': 'test -f a.js' }, claim: complete }],
      2: [{ write: { 'a.js': `// Moved\n${code}` }, claim: complete }],
      3: [{ write: { seen: '' }, claim: complete }],
    };
    project.script({ phases });
    await cli(
      project,
      'plan',
      'run',
      '--no-verify',
      '--mutants',
      '1',
      '--check',
      'cat test/* | sh -e',
    );
    const page = await openPage(await reportOf(project, 'plan'));
    expect(await page.getByLabel('Evidence').innerText()).toMatch(
      /^Phase 2: Move. Unverified[^]*Phase 1: Code. Tested/,
    );
    expect(await page.locator('#change tr:has(+ tr.mutant)').innerText()).toMatch(
      /2\s+\+\s+const a = 1;/,
    );
    expect(await page.locator('#change tr.mutant').innerText()).toContain('1 becomes 2');
    await page.getByLabel('Only what went wrong').check();
    expect((await page.locator('.attempts').innerText()).match(/Phase \d/g)).toEqual([
      'Phase 2',
      'Phase 1',
      'Phase 1',
    ]);
  });

  test('a plan shows its parallel work and its graph, by keyboard and at phone width', async () => {
    const project = gitProject({ 'PLAN.md': PLAN });
    const phase = (file: string) => [
      { sh: `sleep 1; echo ${'long'.repeat(60)} > ${file}`, claim: complete },
    ];
    project.script({ phases: { 1: phase('left'), 2: phase('right'), 3: phase('both') } });
    await cli(project, 'plan', 'run', '--parallel', '2', '--no-verify');
    const page = await openPage(await reportOf(project, 'plan'), {
      viewport: { width: 360, height: 700 },
      colorScheme: 'dark',
    });
    await expectText(page, /Completed, unverified[^]*git merge claude-iterate\/plan/);

    const box = async (selector: string, index: number) =>
      (await page.locator(selector).nth(index).boundingBox()) ?? { x: NaN, y: NaN, width: NaN };
    const [left, right, join] = await Promise.all([
      box('.span', 0),
      box('.span', 1),
      box('.span', 2),
    ]);
    expect(right.x).toBeLessThan(left.x + left.width);
    expect(join.x).toBeGreaterThanOrEqual(left.x + left.width - 1);
    const [first, second, third] = await Promise.all([
      box('.node', 0),
      box('.node', 1),
      box('.node', 2),
    ]);
    expect(first.y).toBeLessThan(second.y);
    expect(third.x).toBeGreaterThan(first.x);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(360);

    await page.getByRole('button', { name: 'Phase 2: Right' }).press('Enter');
    await expect.poll(() => page.locator('.attempts > li').count()).toBe(1);
    expect(await page.locator(':focus').innerText()).toContain('Phase 2: Right');

    const background = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
    const dark = await background();
    await page.getByRole('button', { name: /Use the \w+ theme/ }).press('Enter');
    await expect.poll(background).not.toBe(dark);
  });

  test('text stays text, secrets stay out, and what cannot be shown is summarised', async () => {
    const markup = '</script><img src=x onerror=alert(1)><!--';
    const secret = 'hunter2-correct-horse';
    const project = gitProject();
    project.env.DEPLOY_TOKEN = secret;
    project.script({
      work: [
        {
          write: {
            '<b>page.html': `${markup}\n`,
            'login.js': `login('${secret}');\n`,
            '.env': 'PLAIN=only-in-the-env-file\n',
            'settings.js':
              'const apiKey: string = "never-in-a-variable";\npassword: never-in-a-variable-2\n',
            'huge.txt': 'a line\n'.repeat(50_000),
            'image.png': '\0\u0001',
          },
          claim: { ...complete, summary: `${markup} ${secret}` },
        },
      ],
    });
    await cli(project, 'run', 'task', '--prompt', markup, '--check', 'cat *.html');
    delete project.env.DEPLOY_TOKEN;
    const page = await openPage(await reportOf(project));

    await page.waitForSelector('text=settings.js >> visible=true');
    await page.evaluate('document.querySelectorAll(".panel").forEach((it) => (it.open = true))');
    await expectText(page, /holds secrets[^]*too large to show[^]*A binary file/);
    expect((await page.innerText('body')).split(markup).length).toBeGreaterThan(3);
    expect(await page.locator('img, b').count()).toBe(0);
    const html = project.read('../out/report.html');
    expect(html).not.toMatch(/hunter2|only-in-the-env-file|never-in-a-variable/);
    expect(html.length).toBeLessThan(250_000);
  });

  test('only what is secret is hidden, and a masked change is still a change', async () => {
    const project = gitProject({ 'db.js': 'const password = "first-2-secret";\n' });
    project.env.DEPLOY_TOKEN = 'hunter2-correct-horse';
    const many = Array.from({ length: 260 }, (_, at) => [`src/${at}.js`, `file ${at}\n`]);
    const write = {
      ...Object.fromEntries(many),
      'a-dump.txt': 'a line\n'.repeat(1_300_000),
      'db.js': 'const password = "second-3-secret";\n',
      'src/7.js': 'login("hunter2-correct-horse")\n',
      'pem.js': 'isKey = text.includes("-----BEGIN PRIVATE KEY-----");\nshown();\n',
      '.npmrc': 'save-exact=true\n',
    };
    project.script({ work: [{ write, claim: complete }] });
    await cli(project, ...RUN, '-m', '1');
    const page = await openPage(await reportOf(project));

    await page.waitForSelector('text=db.js >> visible=true');
    await expectText(page, /A masked value changed/);
    expect(await page.innerText('body')).not.toContain('line ends');
    const html = project.read('../out/report.html');
    for (const text of ['file 259', 'shown()', 'save-exact=true', 'login('])
      expect(html).toContain(text);
    expect(html).not.toMatch(/hunter2|-\d-secret|"omitted":"secret"/);
  });

  test('a phase that was skipped is not done, and one that left the plan keeps its name', async () => {
    const project = gitProject({ 'PLAN.md': `${PLAN}\n## Phase 4: Extra\n` });
    project.script({ work: [{ claim: complete }] });
    await cli(project, 'plan', 'run', '--from', '3');
    project.write({ 'PLAN.md': PLAN });
    await cli(project, 'plan', 'run');
    const page = await openPage(await reportOf(project, 'plan'));
    await expectText(
      page,
      /1 of 3\s+After 2 attempts; 2 skipped[^]*Timeline[^]*Phase 4: Extra[^]*Dependencies/,
    );
  });

  test('a pipeline shows what its step wrote back', async () => {
    const project = gitProject({
      'flow.yaml': `steps:
  - id: edit
    workspace: { mount: [{ source: ./, target: /src, mode: readwrite }] }
    exec: { type: command, source: echo from the step > src/note }
`,
    });
    await cli(project, 'pipeline', 'run', 'flow.yaml', '--workspace', '../runs');
    await expectText(
      await openPage(await reportOf(project, 'flow')),
      /Steps\s+1 of 1[^]*\+\s+from the step/,
    );
  });

  test('a workspace that has not run says how to start it', async () => {
    const project = plainProject();
    await cli(project, 'init', 'task');
    await expectText(await openPage(await reportOf(project)), /Not run[^]*claude-iterate run task/);
  });
});

test('by default the report is private, and in the workspace', async () => {
  const project = gitProject();
  await cli(project, 'init', 'task');
  const path = project.path('claude-iterate/workspaces/task/report.html');
  expect((await cli(project, 'report', 'task')).stdout).toContain(path);
  expect(statSync(path).mode & 0o077).toBe(0);
  expect(project.git('status', '--short')).toBe('');
});

test('--out writes over nothing but a report', async () => {
  const project = gitProject({ 'PLAN.md': PLAN });
  await cli(project, 'init', 'task');
  expect(await cli(project, 'report', 'task', '--out', 'PLAN.md')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('is not a report'),
  });
  expect(project.read('PLAN.md')).toBe(PLAN);
  expect(await reportOf(project)).toBe(await reportOf(project));
});

test.each([
  ['damaged', 'not json\n', /events\.jsonl.*line \d+|line \d+.*events\.jsonl/i],
  ['newer', '{"v":4,"type":"run.started"}\n', /newer/],
])('a %s journal gets a clear message, and no report', async (_, line, message) => {
  const project = gitProject();
  project.script({ work: [{ claim: complete }] });
  await cli(project, ...RUN);
  appendFileSync(project.path(JOURNAL), line + line);
  expect(await cli(project, 'report', 'task', '--out', 'r.html')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(message),
  });
  expect(project.exists('r.html')).toBe(false);
});
