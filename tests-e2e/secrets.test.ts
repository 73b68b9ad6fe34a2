import { inbox } from '@ci/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cli } from './cli.js';
import { hostOnGitHubFake } from './forges/project.js';
import { REPEATS, readAll, shows } from './leaks.js';

const secret = fc.record({
  core: fc.stringMatching(/^[a-z][a-zA-Z0-9]{15,24}$/).filter((it) => new Set(it).size > 9),
  tail: fc.stringMatching(/^[&"\\/+%é!=] ?[a-z&/+!]{1,4}$/),
  source: fc.constantFrom('variable', '.env', 'app/.env.local'),
  ofAgent: fc.constantFrom(...REPEATS),
  ofCheck: fc.constantFrom(...REPEATS),
});
const cases = fc.sample(fc.array(secret, { minLength: 3, maxLength: 3 }), {
  seed: Number(process.env.SECRETS_SEED ?? 31),
  numRuns: Number(process.env.SECRETS_CASES ?? 6),
});

/** The agent prints these lines as the client would, and claims with them. */
const QUOTE = `node -e '
  const fs = require("fs"), text = fs.readFileSync(0, "utf8");
  fs.writeFileSync(process.env.CLAUDE_ITERATE_STATUS_FILE, JSON.stringify({ complete: true, summary: text, subject: text, phase: text }));
'`;

test.for(
  cases.map((secrets, at) => ({
    secrets,
    at,
    place: ['--pr', '--no-branch', '--pr'][at % 3] ?? '',
  })),
)(
  'no secret that agents and checks repeat is written or pushed: case $at, with $place',
  { timeout: 60_000 },
  async ({ secrets, place }) => {
    const server = await inbox();
    const files = { '.gitignore': '.env*', 'app/index.js': '', 'last-run': '' };
    const { project, site, onRemote } = await hostOnGitHubFake({}, files);
    const shell = { ...project, env: { ...project.env } };
    const envFiles: Record<string, string> = {};
    for (const [at, { core, tail, source }] of secrets.entries()) {
      project.write({ [`../home/s${at}`]: core + tail });
      if (source === 'variable') project.env[`A${at}_API_KEY`] = core + tail;
      else envFiles[source] = `${envFiles[source] ?? ''}A${at}_PASSWORD='${core + tail}'\n`;
    }
    const script = (key: 'ofAgent' | 'ofCheck') =>
      secrets.map((it, at) => `export S="$(cat ~/s${at})"; ${it[key]}`).join('\n');
    project.write({
      ...envFiles,
      '../home/agent.sh': script('ofAgent'),
      '../home/check.sh': script('ofCheck'),
    });
    const say = secrets.map(({ core, tail }) => core + tail).join(' and ');
    await cli(project, 'config', '--global', 'notifyUrl', `${server.url}/topic`);
    const check = 'sh ~/check.sh | tee last-run; grep right answer';
    project.script({
      work: [
        { sh: `sh ~/agent.sh | tee made.txt | ${QUOTE}`, say },
        { sh: `rm -f made.txt; echo right >> answer; sh ~/agent.sh | ${QUOTE}`, say },
      ],
      review: [
        { verdict: 'fail', issues: [say] },
        { verdict: 'pass', say },
      ],
    });
    const ran = await cli(
      project,
      'run',
      'task',
      '--prompt',
      'Do it',
      '--check',
      check,
      '--no-delay',
      '-v',
      place,
    );
    expect([ran, project.calls('work').length]).toMatchObject([{ code: 0 }, 3]);

    // The reports are made in a shell that lacks the variables, after the env files are gone.
    for (const name of Object.keys(envFiles)) project.write({ [name]: '' });
    await cli(shell, 'report', 'task', '--out', '../out/report.html');
    await cli(shell, 'report', 'task', '--out', '../out/report.md', '--format', 'markdown');
    const views = [['show'], ['show', '--json'], ['logs', '-v'], ['diff', '--json']];
    const shown = await Promise.all(
      views.map(([name = '', ...flags]) => cli(shell, name, 'task', ...flags)),
    );
    const everything = {
      ...Object.fromEntries(readAll(project.path('../out'))),
      ...Object.fromEntries(
        readAll(project.path('claude-iterate')).filter(([path]) => !path.endsWith('.status.json')),
      ),
      ...Object.fromEntries(
        [ran, ...shown].map((it, at) => [`output ${at}`, it.stdout + it.stderr]),
      ),
      prompts: project
        .calls()
        .map(({ prompt }) => prompt)
        .join(),
      notifications: JSON.stringify(server.posts),
      pulls: JSON.stringify(await site.pulls()),
      remote: await onRemote('log', '--all', '--patch'),
    };
    expect([shown.map(({ code }) => code), server.posts.length > 0]).toEqual([[0, 0, 0, 0], true]);
    expect(project.read('../out/report.html')).toContain('[redacted]');
    const leaks = Object.entries(everything).filter(([, text]) =>
      secrets.some(({ core }) => shows(text, core)),
    );
    expect(leaks.map(([where]) => where)).toEqual([]);
  },
);

test('commits that landed before a secret was known are not pushed', async () => {
  const work = [{ write: { config: 'shop-9f3k2-live-x81b' }, claim: { complete: true } }];
  const { project, onRemote } = await hostOnGitHubFake({ work });
  expect(await cli(project, 'run', 'task', '--prompt', 'Do it', '--branch')).toMatchObject({
    code: 0,
  });
  project.env.SHOP_API_KEY = 'shop-9f3k2-live-x81b';
  expect(await cli(project, 'run', 'task', '--pr')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(
      /may not be pushed.*config:1 holds the value of SHOP_API_KEY[^]*--allow-land config/,
    ),
  });
  expect(await onRemote('branch')).toBe('* main');
});
