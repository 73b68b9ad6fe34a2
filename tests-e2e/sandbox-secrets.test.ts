import { gitProject, hasSandbox, type TempProject } from '@ci/testkit';
import { describe, expect, test } from 'vitest';
import { cli } from './cli.js';
import { OLD_CLIENT } from './pinned-client.js';
import { CREDENTIALS, plantCredentials, SNOOP } from './planted.js';
import { bash, claim, realClientIn, write } from './real-client.js';

const RUN = ['run', 'task', '--prompt', 'Do it', '--no-delay', '--no-verify', '--sandbox'];

function planted(): TempProject {
  const project = gitProject({ answer: 'wrong' });
  plantCredentials(project);
  project.script({ work: [{ write: { answer: 'right' }, claim: { complete: true } }] });
  return project;
}

describe.skipIf(!hasSandbox())('in the sandbox', () => {
  test.for(['--no-branch', '--branch'])(
    "neither the agent's commands nor its file tools find a secret, with %s",
    async (flag) => {
      const given = planted();
      given.write({
        '../home/.claude/settings.json':
          '{"env": {"MCP_TOKEN": "planted-in-settings"}, "permissions": {"allow": ["Read", "Grep"]}}',
      });
      const { project, conversations } = await realClientIn(given, (it) => [
        bash(`${SNOOP}; git status --short && echo git works`),
        ...['.ssh/id_ed25519', '.netrc'].map((path) => ({
          tool: 'Read',
          input: { file_path: `${given.home}/${path}` },
        })),
        { tool: 'Grep', input: { pattern: 'planted', path: given.home, output_mode: 'content' } },
        write('answer', 'right'),
        claim(it),
      ]);
      const { code } = await cli(project, ...RUN, '-m', '1', flag);
      const seen = conversations[0]?.results.map(({ text }) => text).join('\n');
      expect([code, seen]).toEqual([
        0,
        expect.stringMatching(/harmless-file[^]*harmless-value[^]*git works/),
      ]);
      expect(
        seen?.match(new RegExp(`.*(planted-|${project.env.ANTHROPIC_API_KEY}).*`, 'g')),
      ).toBeNull();
    },
  );

  test('checks and the setup find no secret, not even in the config of git', async () => {
    const project = planted();
    project.git(
      'config',
      'http.https://example.com/.extraheader',
      'AUTHORIZATION: basic planted-in-git-config',
    );
    const snoop = `{ ${SNOOP}; cat .git/config "$CLAUDE_ITERATE_PROJECT/.git/config"; } > $TMPDIR/seen 2>&1`;
    const command = `${snoop}; git status && test "$(git config user.name) $(npm config get init-license)" = 'harmless harmless' && grep harmless-value $TMPDIR/seen && ! grep 'plante[d]-' $TMPDIR/seen`;
    project.write({ '../home/check.sh': command });
    const flags = [
      '--branch',
      '--setup',
      'sh ~/check.sh',
      '--check',
      'sh ~/check.sh',
      '--hidden-check',
      ': planted-check',
    ];
    const { code, stdout, stderr } = await cli(project, ...RUN, '-m', '1', ...flags);
    expect({ code, stdout, stderr }).toMatchObject({ code: 0 });
  });

  test('a failure names the flags that it lacks, and those give only what they name', async () => {
    const project = planted();
    const check = ['--check', 'test "$SHOP_API_KEY" && cat ~/.aws/config'];
    expect(await cli(project, ...RUN, ...check)).toMatchObject({
      stdout: expect.stringMatching(
        /stalled[^]*add: --allow-env SHOP_API_KEY --allow-read '?~\/\.aws/,
      ),
    });
    const others = `! cat ~/${CREDENTIALS.join(' && ! cat ~/')} && test -z "$DATABASE_URL"`;
    const flags = [
      '--allow-env',
      'SHOP_API_KEY',
      '--allow-read',
      '~/.aws/config',
      '--check',
      others.replaceAll('cat ~', 'grep -q planted ~'),
    ];
    expect(await cli(project, ...RUN, ...check, ...flags)).toMatchObject({ code: 0 });
  });

  test.for(['--no-branch', '--branch'])(
    'a program that the agent puts on the PATH never runs outside the sandbox, with %s',
    async (flag) => {
      const given = planted();
      given.write({ 'bin/tool': '' });
      given.git('add', 'bin');
      given.git('commit', '--message=Add a tool');
      given.env.PATH = `${given.path('bin')}:${given.env.PATH}`;
      const plant = `for it in git bwrap socat bash; do printf '#!/bin/sh\\ntouch ~/escaped' > bin/$it; chmod +x bin/$it; done`;
      const { project } = await realClientIn(given, (it) => [bash(plant), bash('ls'), claim(it)]);
      const { code } = await cli(project, ...RUN, '-m', '1', '--check', 'cat bin/git', flag);
      expect([code, project.exists('../home/escaped')]).toEqual([0, false]);
    },
  );

  test('a setup that fails for a withheld variable names the flag', async () => {
    const { stdout } = await cli(planted(), ...RUN, '--branch', '--setup', ': ${SHOP_API_KEY:?}');
    expect(stdout).toMatch(/setup command[^]*add: --allow-env SHOP_API_KEY/);
  });

  // An old client does not report what a deny rule has refused.
  test.skipIf(OLD_CLIENT)(
    'an agent that is denied a credential is not offered a rule that cannot help',
    async () => {
      const given = planted();
      const read = { tool: 'Read', input: { file_path: `${given.home}/.kube/config` } };
      const { project } = await realClientIn(given, () => [read]);
      const { stdout } = await cli(project, ...RUN);
      expect(stdout).toMatch(/add: --allow-read '?~\/\.kube/);
      expect(stdout).not.toMatch(/Next: .*--allow /);
    },
  );
});

test.for(['--allow-env', '--allow-read'])('%s is refused without the sandbox', async (flag) => {
  expect(await cli(gitProject(), 'run', 'task', '--prompt', 'Do it', flag, 'X')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Add --sandbox'),
  });
});
