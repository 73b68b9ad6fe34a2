import { pathToFileURL } from 'node:url';
import { gitProject, hasSandbox, type Turn, until } from '@ci/testkit';
import { afterAll, expect, test } from 'vitest';
import { closeBrowser, expectText, openPage } from './browser.js';
import { cli, cliJson, start } from './cli.js';
import { hasBrowser } from './launch-browser.js';

afterAll(closeBrowser);

const RUN = [
  'run',
  'task',
  '--minimize',
  'sh bench.sh',
  '--check',
  'test -e cost',
  '--no-delay',
  '--no-verify',
];

const tries = (cost: number): Turn => ({
  write: { cost: `${cost}\n` },
  claim: { complete: true, summary: `Make it <b>${cost}</b>` },
});

function projectWith(bench: string, ...work: Turn[]) {
  const project = gitProject({ cost: '100\n', 'bench.sh': bench });
  project.script({ work });
  return project;
}

test('the terminal and the JSON show the number over time', async () => {
  const project = projectWith('cat cost', ...[60, 55, 140, 150].map(tries));
  expect((await cli(project, ...RUN, '--target', '-1.5', '--dry-run')).stdout).toContain(
    'Measure: minimize sh bench.sh, until it reaches -1.5',
  );
  expect((await cli(project, ...RUN, '--target', '5ms')).stderr).toContain(
    '--target must be a number',
  );
  const { code, stdout } = await cli(project, ...RUN, '-m', '4');
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /Number +100 → 55, -45%.*\n +✓ 1 +60 .*\n +✓ 2 +55 .*\n +✗ 3 +140 .*\n +✗ 4 +150 /,
  );
  expect(await cliJson(project, 'show', 'task')).toMatchObject([
    { metric: { direction: 'minimize', first: 100, best: 55, tried: 4, kept: 2 } },
  ]);
});

test('a kill in the middle of a measurement loses no gain, no agent and no pair', async () => {
  const bench =
    'echo >> "$HOME/runs"; [ "$(wc -l < "$HOME/runs")" != 16 ] || { touch "$HOME/hung"; sleep 100; }; cat cost';
  const project = projectWith(bench, tries(60), tries(55));
  const { child, ended } = start(project, [...RUN, '-m', '2']);
  await until(() => project.exists('../home/hung'));
  child.kill('SIGKILL');
  await ended;
  expect((await cliJson(project, 'resume', 'task')).at(-1)).toMatchObject({
    outcome: 'completed',
    metric: { best: 55, tried: 2, kept: 2 },
  });
  // The 16th run began the last pair of the second try. Only that pair is made again.
  expect([project.calls().length, project.read('../home/runs').length]).toEqual([2, 16 + 2 + 4]);
});

test.skipIf(!hasSandbox())('the measure runs in the sandbox', async () => {
  const project = projectWith(
    'touch "$HOME/escaped" 2> /dev/null; cat cost; echo 7 >&2',
    tries(60),
  );
  expect((await cliJson(project, ...RUN, '--target', '60', '--sandbox')).at(-1)).toMatchObject({
    outcome: 'completed',
    metric: { first: 100, best: 60 },
  });
  expect(project.exists('../home/escaped')).toBe(false);
});

test.skipIf(!hasBrowser)(
  'the report has a chart, from which a dropped try can be read',
  async () => {
    const project = projectWith('cat cost', tries(60), tries(140), { sh: 'rm cost' }, tries(55));
    await cli(project, ...RUN, '-m', '4');
    project.git('gc', '--prune=now');
    await cli(project, 'report', 'task', '--out', '../report.html');
    const page = await openPage(pathToFileURL(project.path('../report.html')).href);
    const dots = page.getByRole('button', { name: /^Try \d/ });
    const [first = 0, second = 0, , fourth = 0] = await Promise.all(
      (await dots.all()).map(async (it) => (await it.boundingBox())?.y ?? 0),
    );
    expect([second < first, first < fourth, await page.locator('.plot .kept').count()]).toEqual([
      true,
      true,
      2,
    ]);
    await page.getByRole('button', { name: 'Try 2, dropped: Make it <b>140</b>' }).click();
    await expectText(page, /Measured a loss: 60 → 140[^]*cost[^]*140/);
    expect(await page.locator('b').count()).toBe(0);
  },
);
