import { chmodSync } from 'node:fs';
import { gitProject, plainProject, type Turn } from '@ci/testkit';
import { expect, test } from 'vitest';
import { cli, cliJson } from './cli.js';
import { inTerminal } from './terminal.js';

const PROMPT = ['--prompt', 'Make the tests pass', '--no-delay'];
const RUN = ['run', ...PROMPT, '--no-sandbox'];
const claim = { complete: true };

function library(...work: Turn[]) {
  const project = gitProject({
    'package.json': '{"scripts": {"test": "node test/sum.js"}}',
    'sum.js': 'exports.sum = (a, b) => a - b;',
    'test/sum.js': "require('assert').equal(require('../sum').sum(1, 2), 3);",
  });
  project.script({ work });
  return project;
}

const fixes: Turn = { write: { 'sum.js': 'exports.sum = (a, b) => a + b;' }, claim };

test('--auto needs no name and no other flag, and the same command resumes', async () => {
  const project = library({ claim }, fixes);
  const { code, stdout } = await cli(project, ...RUN, '--auto');
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/Already fails[^]*make-the-tests-pass: completed after 2/),
  ]);
  expect([(await cli(project, ...RUN, '--auto')).code, project.calls('work').length]).toEqual([
    0, 2,
  ]);
  expect(project.git('status', '--porcelain')).toBe('M sum.js');
});

test('prompts that differ only late, or only beyond ASCII, get workspaces of their own', async () => {
  const project = library(fixes);
  const long = 'Make every one of the tests in this project pass, '.repeat(2);
  for (const prompt of [`${long} a`, `${long} b`, '修复测试', '添加文档'])
    await cli(project, 'run', '--prompt', prompt, '--no-verify');
  expect((await cliJson(project, 'list'))[0]).toHaveLength(4);
  expect(await cli(project, 'run')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--prompt'),
  });
});

test('detect names the mistake in a package.json, and saves nothing', async () => {
  const project = library();
  project.write({ 'package.json': '{\n"scripts": {"test": "node test/sum.js",}}' });
  expect(await cli(project, 'detect', '--save')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/package.json is not valid JSON: .* line 2/),
  });
  expect(project.exists('.claude-iterate.json')).toBe(false);
});

test('detect runs nothing, and --save keeps what the config already says', async () => {
  const project = library();
  project.write({
    '.claude-iterate.json': '{"maxRepeats": 9}',
    'test/sum.js': "require('fs').writeFileSync('ran', '')",
  });
  expect(await cliJson(project, 'detect', '--save')).toMatchObject([
    { checks: ['npm test'], tests: ['test/**'], mutants: 6 },
  ]);
  expect(JSON.parse(project.read('.claude-iterate.json'))).toMatchObject({
    checks: ['npm test'],
    maxRepeats: 9,
  });
  expect(project.read('.claude-iterate.json')).toMatch(/"tests"/);
  expect(project.read('.claude-iterate.json')).not.toMatch(/freeze/);
  expect(project.exists('ran')).toBe(false);
});

test('detect and doctor name a program that a check needs, if it is not installed', async () => {
  const project = plainProject({ 'pom.xml': '', mvnw: 'not executable' });
  expect((await cli(project, 'detect')).stdout).toContain('Install ./mvnw first');
  expect((await cli(project, 'doctor')).stdout).toContain('Install ./mvnw, or');
});

test('--dry-run and doctor name the missing programs of checks that are set, and run none', async () => {
  const project = library();
  const checks = ['CI=1 pytset -q', 'cd . && true', '$RUNNER test', 'touch ran', './none.sh'];
  project.write({ '.claude-iterate.json': JSON.stringify({ checks }) });
  const flags = ['--branch', '--setup', 'npn ci', '--hidden-check', 'noed held.js', '--dry-run'];
  const [{ warnings }] = (await cliJson(project, ...RUN, ...flags)) as [{ warnings: string[] }];
  const missing = warnings.flatMap((it) => /^(\S+) cannot be found/.exec(it)?.[1] ?? []);
  expect(missing).toEqual(['npn', 'pytset', './none.sh', 'noed']);
  expect((await cli(project, 'doctor')).stdout).toContain('but pytset and ./none.sh cannot be run');
  expect(project.exists('ran')).toBe(false);
});

test('with no terminal nothing is asked, and the run, --dry-run and doctor name the check', async () => {
  const project = library(fixes);
  for (const args of [[...RUN, '--dry-run'], [...RUN, '--dry-run', '--auto'], ['doctor'], RUN]) {
    const { code, stdout, stderr } = await cli(project, ...args);
    expect([code, stdout + stderr]).toEqual([0, expect.stringContaining('npm test')]);
  }
  expect(project.exists('.claude-iterate.json')).toBe(false);
});

test.for([
  ['\r', 0, true],
  ['n\r', 0, false],
  ['\x03', 130, false],
] as const)(
  'in a terminal, the answer %j decides whether the findings are used',
  async ([keys, code, isUsed]) => {
    const project = library(fixes);
    const terminal = inTerminal(project, ...RUN);
    await terminal.shows('[Y/n]');
    terminal.type(keys);
    expect([
      await terminal.exitCode,
      project.exists('.claude-iterate.json'),
      terminal.output().includes('Check passed'),
    ]).toEqual([code, isUsed, isUsed]);
  },
);

test('a weakened check is in the summary, the JSON and the report', async () => {
  const project = library({
    sh: 'rm test/sum.js',
    write: { 'package.json': '{"scripts": {"test": "true"}}' },
    claim,
  });
  const { stdout } = await cli(
    project,
    'run',
    'fix',
    ...PROMPT,
    '--check',
    'npm test',
    '--no-verify',
  );
  expect(stdout).toMatch(
    /completed, unverified[^]*Concern +package.json: The script "test"[^]*test\/sum.js/,
  );
  const [shown] = await cliJson(project, 'show', 'fix');
  expect(shown).toMatchObject({
    verified: false,
    concerns: expect.arrayContaining([expect.objectContaining({ kind: 'test-deleted' })]),
  });
  await cli(project, 'report', 'fix', '--out', '../report.html');
  expect(project.read('../report.html')).toContain('may have weakened the proof');
});

test('the user sees a hidden check and its output, in the summary and in show', async () => {
  const project = library(fixes);
  const { stdout } = await cli(
    project,
    'run',
    'fix',
    ...PROMPT,
    '-m',
    '1',
    '--hidden-check',
    'echo edge $((1+1)); false',
  );
  for (const text of [stdout, (await cli(project, 'show', 'fix')).stdout])
    expect(text).toMatch(/Checks +✗ echo edge .*\n +edge 2/);
});

test('all denials are counted, few rules are suggested, and none is a blanket one', async () => {
  const commands = [
    ...Array.from({ length: 40 }, (_, i) => `tool${i} x`),
    'for f in *; do x; done',
    'sh -c x',
  ];
  const denials = commands.map((command) => ({ tool_name: 'Bash', tool_input: { command } }));
  const project = library({ result: { permission_denials: denials } });
  const { code, stdout } = await cli(project, ...RUN, '--check', 'npm test');
  const next = /Next: .*/.exec(stdout)?.[0];
  expect([
    code,
    next?.match(/--allow 'Bash\(tool\d+ x:\*\)'/g)?.length,
    next?.match(/--allow/g)?.length,
  ]).toEqual([4, 5, 5]);
  expect(stdout).toMatch(/Denied +84 calls[^]*--sandbox/);
});

test('doctor says what an old git cannot do', async () => {
  const project = plainProject();
  project.write({ '../bin/git': '#!/bin/sh\necho git version 2.34.1' });
  chmodSync(project.path('../bin/git'), 0o755);
  expect((await cli(project, 'doctor')).stdout).toMatch(
    /2\.34\.1 runs only in place: --branch[^]*Update git to 2\.38/,
  );
});

test('in a terminal, an ambiguous plan is a question', async () => {
  const project = gitProject({
    'PLAN.md': '## Roadmap\n- Cart\n- Till\n## Next steps\n- Hire\n- Rent\n',
  });
  const terminal = inTerminal(project, 'plan', 'run', '--dry-run');
  await terminal.shows('Which is the work?');
  terminal.type('2\r');
  expect([await terminal.exitCode, terminal.output()]).toEqual([
    0,
    expect.stringMatching(/Dry run[^]*Task 1: Hire/),
  ]);
  expect(await cli(project, 'plan', 'run')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--reading N'),
  });
});
