import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gitProject, hasSandbox, type TempProject } from '@ci/testkit';
import { describe, expect, test } from 'vitest';
import { cli } from './cli.js';

const ONCE = ['--no-delay', '--no-verify', '-m', '1', '--no-baseline', '--evidence', 'off'];

/** Runs a command as the one check of a sandboxed goal. */
async function confined(project: TempProject, name: string, check: string, ...flags: string[]) {
  project.script({ work: [{ write: { [name]: '' }, claim: { complete: true } }] });
  const words = ['run', name, '--prompt', 'Do it', '--sandbox', '--check', check];
  const { code, stdout } = await cli(project, ...words, ...ONCE, ...flags);
  return code === 0 ? 'passed' : stdout;
}

describe.skipIf(!hasSandbox())('in the sandbox', () => {
  test("a project's caches last between starts, and another project has its own", async () => {
    const [project, other] = [gitProject(), gitProject()];
    Object.assign(other.env, { HOME: project.home });
    const each = (test: string) =>
      `for it in $npm_config_cache $GOMODCACHE $UV_CACHE_DIR $GRADLE_USER_HOME; do ${test} || exit 1; done`;
    expect([
      await confined(project, 'first', each('mkdir -p $it && touch $it/kept')),
      await confined(project, 'second', each('test -e $it/kept'), '--branch'),
      await confined(other, 'third', each('test ! -e $it/kept')),
    ]).toEqual(['passed', 'passed', 'passed']);
  });

  test("Cargo gets the user's settings without their token, and cannot write to their home", async () => {
    const project = gitProject({ 'Cargo.toml': '' });
    project.write({
      '../home/.cargo/config.toml':
        '[net]\nretry = 7\n[registry]\ntoken = "cio9fK2mQ7xLp4Vt8Rz1Wn"\n',
    });
    const check =
      'cd $CARGO_HOME && grep retry config.toml && ! grep token config.toml && touch lock && ! touch ~/.cargo/lock';
    expect(await confined(project, 'task', check)).toBe('passed');
  });

  test("a link that is left in place of Cargo's home is replaced", async () => {
    const project = gitProject({ 'Cargo.toml': '' });
    project.write({ '../home/.cargo/registry/index/known': '' });
    await confined(project, 'first', 'rm -r $CARGO_HOME && ln -s /nowhere $CARGO_HOME');
    expect(await confined(project, 'task', 'ls $CARGO_HOME/registry/index/known')).toBe('passed');
  });

  test.for([[], ['--branch']])(
    "pnpm adds a dependency, and the user's still can, with %j",
    async (flags) => {
      const project = gitProject({
        'package.json': '{"name": "shop"}',
        '.gitignore': 'node_modules\npnpm-lock.yaml',
        ...Object.fromEntries(
          ['a', 'b', 'c'].map((it) => [
            `${it}/package.json`,
            `{"name": "${it}", "version": "1.0.0"}`,
          ]),
        ),
        'pnpm-workspace.yaml': 'offline: true\nupdateNotifier: false\n',
      });
      const pnpm = join(import.meta.dirname, 'node_modules/pnpm/bin/pnpm.cjs');
      const add = (name: string) =>
        execFileSync(process.execPath, [pnpm, 'add', `file:${name}`], {
          cwd: project.root,
          env: project.env,
        });
      add('a');
      project.git('commit', '--all', '--message=Add a');
      const check = `cp package.json $TMPDIR && node ${pnpm} add file:b && test -e node_modules/b && cp $TMPDIR/package.json .`;
      expect(await confined(project, 'task', check, ...flags)).toBe('passed');
      add('c');
      expect(readFileSync(project.path('node_modules/c/package.json'), 'utf8')).toContain('"c"');
    },
  );

  test('tsx runs, although no Unix socket can be opened', async () => {
    const project = gitProject({
      'package.json': '{"devDependencies": {"tsx": "^4"}}',
      'a.ts': 'const a: number = 1;',
    });
    const tsx = join(import.meta.dirname, '../node_modules/tsx/dist/cli.mjs');
    const listens = `node -e 'require("net").createServer().listen(process.env.TMPDIR + "/a").unref()'`;
    expect(await confined(project, 'task', `node ${tsx} a.ts && ! ${listens}`)).toBe('passed');
  });

  test('only a Yarn that ignores the usual variables is told of the proxy', async () => {
    const [berry, classic] = [gitProject({ '.yarnrc.yml': '' }), gitProject({ 'yarn.lock': '' })];
    expect([
      await confined(berry, 'task', 'printenv YARN_HTTPS_PROXY | grep HTTPS_PROXY'),
      await confined(classic, 'task', '! printenv YARN_HTTPS_PROXY'),
    ]).toEqual(['passed', 'passed']);
  });

  test('a host that was refused is named with its flag', async () => {
    const check = 'echo "npm error 403 Forbidden - GET https://packages.example/left-pad"; exit 1';
    expect(await confined(gitProject(), 'task', check)).toContain('--allow-host packages.example');
  });
});
