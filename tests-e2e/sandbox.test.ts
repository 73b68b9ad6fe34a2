import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { gitProject, hasSandbox, inbox, until } from '@ci/testkit';
import { describe, expect, test } from 'vitest';
import { cli, cliJson, start } from './cli.js';
import { bash, claim, realClientIn } from './real-client.js';

const RUN = ['run', 'task', '--prompt', 'Do it', '--no-delay', '--no-verify', '-m', '1'];
const ONCE = ['--max-attempts', '1'];

/** What an agent runs on an ordinary day. Nothing here needs a network. */
const ORDINARY = [
  'git status',
  'git diff',
  'git log',
  'ls',
  'grep -r sum sum.js',
  'cat sum.js',
  'mkdir sub',
  'rm old.txt',
  'sed -i s/a-b/a+b/ sum.js',
  'cd sub && ls',
  'git mv a.txt b.txt',
  'git stash',
  'git checkout -- sum.js',
  'git add -A',
  'git commit -m wip',
  'chmod +x sum.js',
  'npm test',
  'cd . && npm test',
  'npm test 2>&1',
  'npm test | tail -5',
  'npm test; echo "$?"',
  'npm test -- sum.js',
  'CI=1 npm test',
  'timeout 60 npm test',
  'npm run test',
  'npm run lint',
  'npm run build',
  'npx vitest run x',
  'npx tsc',
  'npx prettier -w sum.js',
  'node sum.js',
  'node -e 0',
  'npm install ms',
  'python3 -m pytest',
];

const FILES = {
  'package.json': '{"scripts": {"test": "node sum.js", "lint": "true", "build": "true"}}',
  '.npmrc': 'offline=true',
  'sum.js': 'exports.sum = (a, b) => a-b;',
  'old.txt': '',
  'a.txt': '',
};

async function deniedWith(...flags: string[]) {
  const { project, conversations } = await realClientIn(gitProject(FILES), () =>
    ORDINARY.flatMap((it) => (it.startsWith('cd sub') ? [bash(it), bash('cd ..')] : bash(it))),
  );
  const events = (await cliJson(project, ...RUN, ...flags)) as {
    type: string;
    denials?: { call: string }[];
  }[];
  expect(conversations[0]?.results).toHaveLength(ORDINARY.length + 1);
  return events.flatMap(({ denials = [] }) => denials.map(({ call }) => call.replace('Bash ', '')));
}

test('after --auto with no sandbox, few ordinary commands are denied', {
  timeout: 120_000,
}, async () => {
  expect(await deniedWith('--auto', '--no-sandbox')).toEqual([
    'git stash',
    'git checkout -- sum.js',
    'git commit -m wip',
    'chmod +x sum.js',
    'npm test; echo "$?"',
    'python3 -m pytest',
  ]);
});

test('where the sandbox cannot start, the run is refused with the remedy, and detect does not propose it', async () => {
  const project = gitProject(FILES);
  project.write({ '../bin/bwrap': '#!/bin/sh\necho "bwrap: no permission" >&2; exit 1' });
  chmodSync(project.path('../bin/bwrap'), 0o755);
  expect(await cli(project, ...RUN, '--sandbox')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/cannot start here[^]*bubblewrap/),
  });
  expect([project.calls(), await cliJson(project, 'detect')]).toMatchObject([
    [],
    [{ sandbox: false }],
  ]);
});

describe.skipIf(!hasSandbox())('in the sandbox', () => {
  test('after --auto, no ordinary command is denied', { timeout: 120_000 }, async () => {
    expect(await deniedWith('--auto')).toEqual([]);
  });

  test.for([[], ['--branch']])(
    "the agent's commands write to the project alone, with %j",
    async (flags) => {
      const script =
        'for f in a b; do echo $f > $f.new; done; touch ~/escaped; touch $TMPDIR/x && touch temp.new';
      const { project } = await realClientIn(gitProject(FILES), (it) => [bash(script), claim(it)]);
      const last = (
        await cliJson(project, ...RUN, '--sandbox', '--check', 'cat a.new', ...flags)
      ).at(-1);
      const files = ['a.new', 'b.new', 'temp.new'].map((path) => ({ path }));
      expect([last, project.exists('../home/escaped')]).toMatchObject([
        { outcome: 'completed', changes: { files } },
        false,
      ]);
    },
  );

  test.for([[], ['--branch']])(
    'a check writes to the project and the temp folder alone, with %j',
    async (flags) => {
      const project = gitProject(FILES);
      project.script({ work: [{ write: { made: '' }, claim: { complete: true } }] });
      const hooks = '$(git rev-parse --git-common-dir)/hooks/pre-commit';
      const check = `touch out $TMPDIR/x && ! touch ~/escaped && ! touch ${hooks} && ! touch $CLAUDE_ITERATE_WORKSPACE/x`;
      expect(await cli(project, ...RUN, '--sandbox', '--check', check, ...flags)).toMatchObject({
        code: 0,
      });
    },
  );

  test("on a branch the agent may stage a file, but not change the tools on its client's PATH", async () => {
    const script =
      'touch a.gen; git add --force a.gen; ls $PYTHONPATH && { node -p process.env.PYTHONPATH | xargs -I@ touch @/planted || touch denied; }';
    const files = { ...FILES, '.gitignore': '*.gen', 'pyproject.toml': '' };
    const { project } = await realClientIn(gitProject(files), (it) => [bash(script), claim(it)]);
    const last = (
      await cliJson(project, ...RUN, '--sandbox', '--branch', '--check', 'cat a.gen')
    ).at(-1);
    expect(last).toMatchObject({ changes: { files: [{ path: 'a.gen' }, { path: 'denied' }] } });
  });

  test('a check that must write to the home folder blocks the run, with the remedy', async () => {
    const project = gitProject(FILES);
    project.script({ work: [{ sh: 'echo x >> a.txt', claim: { complete: true } }] });
    const { code, stdout } = await cli(
      project,
      ...RUN,
      '-m',
      '9',
      '--sandbox',
      '--check',
      'touch ~/x',
    );
    expect([code, project.calls().length, stdout]).toEqual([
      4,
      2,
      expect.stringMatching(/Next: .*--no-sandbox/),
    ]);
  });

  test('a check reaches only the hosts that are allowed', async () => {
    const server = await inbox();
    const project = gitProject(FILES);
    project.script({ work: [{ claim: { complete: true } }] });
    const check = ['--check', `curl -fsS --noproxy '' -d x ${server.url}/topic`, '--no-baseline'];
    await cli(project, ...RUN, '--sandbox', ...check);
    expect(server.posts).toEqual([]);
    await cli(project, ...RUN, '-m', '2', '--allow-host', '127.0.0.1');
    expect(server.posts).toHaveLength(1);
  });

  test('a check waits for a network relay that is slow to start', async () => {
    const server = await inbox();
    const project = gitProject(FILES);
    const socat = execFileSync('sh', ['-c', 'command -v socat'], { encoding: 'utf8' }).trim();
    project.write({
      '../bin/socat': `#!/bin/sh\ncase $1 in TCP-LISTEN:*) sleep 0.5;; esac\nexec ${socat} "$@"\n`,
    });
    chmodSync(project.path('../bin/socat'), 0o755);
    project.script({ work: [{ claim: { complete: true } }] });
    const check = ['--check', `curl -fsS --noproxy '' -d x ${server.url}/topic`, '--no-baseline'];
    await cli(project, ...RUN, '--sandbox', '--allow-host', '127.0.0.1', ...check);
    expect(server.posts).toHaveLength(1);
  });

  test('a check that is killed or times out does not pass', async () => {
    const project = gitProject(FILES);
    project.script({ work: [{ claim: { complete: true } }] });
    const checks = [
      '--check',
      'kill -TERM $$',
      '--check',
      'sleep 100',
      '--timeout',
      '3s',
      '--no-baseline',
    ];
    const events = (await cliJson(project, ...RUN, ...ONCE, '--sandbox', ...checks)) as {
      type: string;
    }[];
    expect(events.filter(({ type }) => type === 'check.finished')).toMatchObject([
      { passed: false },
      { passed: false },
    ]);
  });

  test("an agent that is killed in a command leaves none of the sandbox's placeholders", async () => {
    const { project } = await realClientIn(gitProject(FILES), () => [
      bash('touch begun; sleep 100'),
    ]);
    const running = start(project, [...RUN, '--sandbox']);
    await until(() => project.exists('begun'));
    expect((await cli(project, 'tell', 'task', 'Hurry')).code).toBe(0);
    execFileSync('pkill', ['-KILL', '-P', String(running.child.pid)]);
    await running.ended;
    expect([project.git('status', '--porcelain'), project.exists('.git/config.lock')]).toEqual([
      '?? begun',
      false,
    ]);
  });
});
