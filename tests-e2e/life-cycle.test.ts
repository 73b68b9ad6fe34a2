import { readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  describeTree,
  gitProject,
  inbox,
  plainProject,
  type TempProject,
  until,
} from '@ci/testkit';
import { expect, test } from 'vitest';
import { cli, cliJson, start } from './cli.js';
import { inTerminal } from './terminal.js';

const TASK = 'claude-iterate/workspaces/task';
const RUN = ['run', 'task', '--prompt', 'Do it', '--check', 'true', '--no-delay'];

async function withTask(project = gitProject()) {
  project.script({ work: [{ write: { done: '' }, claim: { complete: true } }] });
  await cli(project, ...RUN);
  return project;
}

const archives = (project: TempProject) =>
  readdirSync(project.path('claude-iterate/archive')).filter((name) => !name.startsWith('.'));

test('clean archives and deletes, and a restore under a new name is still done', async () => {
  const project = await withTask();
  const { code, stdout } = await cli(project, 'clean', 'task', '--force');
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /About to archive and delete workspace: task[^]*Status: completed[^]*✓ Workspace archived: task-\d{8}-\d{6}\.tar\.gz\n {2}Location: \.\/claude-iterate\/archive\/task-[^]*✓ Workspace deleted: task\n {2}At: .*\n$/,
  );
  expect(project.exists(TASK)).toBe(false);
  expect(project.git('status', '--porcelain')).toBe('?? done');

  const [archive = ''] = archives(project);
  expect((await cli(project, 'archive', 'list')).stdout).toContain('Workspace: task');
  expect((await cli(project, 'archive', 'show', archive)).stdout).toContain('INSTRUCTIONS.md');
  expect(await cliJson(project, 'archive', 'restore', archive, 'again')).toMatchObject([
    { name: 'again', outcome: 'completed' },
  ]);
  expect((await cli(project, 'run', 'again')).code).toBe(0);
  expect(project.calls()).toHaveLength(2);
  expect((await cli(project, 'archive', 'delete', archive)).stderr).toContain('Use --force');
  await cli(project, 'archive', 'delete', archive, '--force');
  expect(archives(project)).toEqual([]);
});

test('archive save deletes nothing, and a restore neither overwrites nor half restores', async () => {
  const project = await withTask();
  const before = describeTree(project.path('claude-iterate/workspaces'));
  await cli(project, 'archive', 'save', 'task');
  const [archive = ''] = archives(project);
  const restore = async (...args: string[]) =>
    (await cli(project, 'archive', 'restore', archive, ...args)).stderr;

  expect(await restore()).toMatch(/already exists\n.*task-restored/);
  expect(await restore('../out')).toContain('Invalid workspace name');
  expect(await restore('small', '--max-size', '1K')).toContain('limit of 1 KiB');
  const path = project.path(`claude-iterate/archive/${archive}`);
  truncateSync(path, readFileSync(path).length - 10);
  expect(await restore('cut')).toContain('cut off');
  expect(describeTree(project.path('claude-iterate/workspaces'))).toEqual(before);
});

test('a workspace stays when it cannot be archived, or nobody can be asked', async () => {
  const project = await withTask();
  project.write({ 'claude-iterate/archive': 'a file' });
  expect(await cli(project, 'clean', 'task')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(
      'Cannot prompt in non-interactive mode. Use --force to confirm.',
    ),
  });
  expect(await cli(project, 'clean', 'task', '-f')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Failed to archive workspace: '),
  });
  expect(project.exists(`${TASK}/INSTRUCTIONS.md`)).toBe(true);
  expect((await cli(project, 'clean', 'task', '-f', '--no-archive')).code).toBe(0);
  expect((await cli(project, 'clean', 'task', '-f')).stderr).toContain('Workspace not found: task');
});

test('in a terminal clean asks, and only yes is yes', async () => {
  const project = await withTask();
  for (const [keys, code] of [
    ['\r', 1],
    ['\x03', 1],
    ['y\r', 0],
  ] as const) {
    expect(project.exists(TASK)).toBe(true);
    const terminal = inTerminal(project, 'clean', 'task');
    await terminal.shows('[y/N]');
    terminal.type(keys);
    expect(await terminal.exitCode).toBe(code);
  }
  expect(project.exists(TASK)).toBe(false);
});

test('clean takes the longest name and a broken workspace, but not a live one', async () => {
  const project = plainProject();
  const long = 'n'.repeat(255);
  await cli(project, 'init', long);
  await cli(project, 'clean', long, '-f');
  expect(await cliJson(project, 'archive', 'restore', archives(project)[0] ?? '')).toMatchObject([
    { name: long },
  ]);
  project.write({ [`claude-iterate/workspaces/${long}/.metadata.json`]: '{' });
  expect((await cli(project, 'clean', long, '-f')).code).toBe(0);

  project.script({ work: [{ hang: true, result: null }] });
  const { child, ended } = start(project, RUN);
  await until(() => project.calls().length);
  expect((await cli(project, 'clean', 'task', '-f')).stderr).toContain(`pid ${child.pid}`);
  expect((await cli(project, 'clean', 'task')).stderr).toContain(`pid ${child.pid}`);
  child.kill();
  await ended;
});

test('templates are saved, listed, shown, used and deleted', async () => {
  const project = await withTask();
  await cli(project, 'template', 'save', 'task', 'fix', '-d', 'Fixes it', '-t', 'a, b', '-g');
  expect((await cli(project, 'template', 'list')).stdout).toContain(
    '📄 fix (global)\n   Fixes it\n   Tags: a, b',
  );
  expect((await cli(project, 'template', 'show', 'fix')).stdout).toMatch(
    /checks: \["true"\]\n\nDo it\n$/,
  );
  expect((await cli(project, 'template', 'use', 'fix', 'next', '-m', '3')).stdout).toContain(
    'Max iterations: 3',
  );
  expect((await cli(project, 'run', 'next')).stdout).toContain('Check passed: true');
  expect((await cli(project, 'template', 'delete', 'fix', '-f')).stderr).toContain(
    'needs --global',
  );
  await cli(project, 'template', 'delete', 'fix', '-f', '-g');
  expect(await cliJson(project, 'template', 'list')).toEqual([[]]);
});

test('config reads values by their type, edits lists, and says where each comes from', async () => {
  const project = await withTask(gitProject({ 'src/a': '' }));
  const inSubfolder = { ...project, root: project.path('src') };
  const config = async (...args: string[]) => (await cli(inSubfolder, 'config', ...args)).stdout;
  await config('--global', 'checks', '[ -f a ], b');
  await config('--global', 'notifyToken', 'hush');
  await config('checks', '--add', 'lint');
  await config('claude.args', '--add', '--verbose', '--add', 'x');
  await config('claude.args', '--remove', 'x');
  for (const pair of [
    'colors off',
    'maxCost 2.5',
    'timeout 5m',
    'model 4',
    'notifyEvents error,completion',
    'protect ["a","b"]',
  ])
    await config(...pair.split(' '));
  await config('--workspace', 'task', 'verification.depth', 'deep');

  expect(JSON.parse(project.read('.claude-iterate.json'))).toEqual({
    checks: ['[ -f a ], b', 'lint'],
    claude: { args: ['--verbose'] },
    colors: false,
    maxCost: 2.5,
    timeout: '5m',
    model: '4',
    notifyEvents: ['error', 'completion'],
    protect: ['a', 'b'],
  });
  expect(await config('maxCost')).toBe(
    `maxCost = 2.5  (project) ${project.path('.claude-iterate.json')}\n`,
  );
  expect(await config('--list', '--workspace', 'task')).toMatch(
    /notifyToken = \[redacted\] {2}\(user\)[^]*depth = deep {2}\(workspace\)[^]*maxWait = 6h {2}\(default\)/,
  );
  await config('maxCost', 'false');
  expect(await cliJson(project, 'config', 'maxCost')).toMatchObject([{ value: false }]);
  await config('maxCost', '--unset');
  expect(await cliJson(project, 'config', 'maxCost')).toEqual([
    { key: 'maxCost', value: null, source: 'default' },
  ]);
  expect(await config('--keys')).toContain(
    'verification.depth  (quick | standard | deep; default "standard")',
  );
});

test.each([
  ['config maxCots 1', 'Did you mean maxCost?'],
  ['config maxCost free', 'Invalid value for maxCost: expected a number above 0'],
  ['config colors --add x', 'is not a list'],
  ['config checks --remove x', "does not hold 'x'"],
  ['config checks x --unset', 'but not several'],
  ['config --workspace none', 'Workspace not found'],
  ['verify a --depth deepest', 'Invalid depth'],
  ['template use none a', 'Template not found'],
  ['archive restore none', 'Archive not found'],
])('"%s" is refused, and writes nothing', async (command, message) => {
  const project = plainProject();
  expect(await cli(project, ...command.split(' '))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(message),
  });
  expect(readdirSync(project.root)).toEqual([]);
});

test('the published JSON Schema is the one that the CLI prints', async () => {
  const { stdout } = await cli(plainProject(), 'config', '--schema');
  await expect(stdout).toMatchFileSnapshot(
    join(import.meta.dirname, '../apps/cli/config.schema.json'),
  );
});

test('setup and edit hand over the terminal, count iterations and notify', async () => {
  const { url, posts } = await inbox();
  const project = plainProject({
    '.claude-iterate.json': '{"claude": {"command": "./interviewer"}}',
  });
  const script =
    '#!/bin/sh\nprintf "%s\\n" "$@" > args; echo "What is the goal?"; read goal; [ -z "$goal" ] || echo "$goal" > "$CLAUDE_ITERATE_WORKSPACE/INSTRUCTIONS.md"';
  writeFileSync(project.path('interviewer'), script, { mode: 0o755 });
  await cli(project, 'init', 'task', '--notify-url', url);
  const answer = async (command: string, goal: string) => {
    const terminal = inTerminal(project, command, 'task');
    await terminal.shows('What is the goal?');
    terminal.type(`${goal}\r`);
    return terminal.exitCode;
  };

  expect(await cli(project, 'setup', 'task')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/needs a terminal[^]*--instructions[^]*--prompt/),
  });
  expect(await inTerminal(project, 'edit', 'task').exitCode).toBe(1);
  expect([
    await answer('setup', ''),
    await answer('setup', 'First'),
    await answer('edit', 'Second'),
  ]).toEqual([1, 0, 0]);
  expect(project.read('args')).toMatch(/helping the user to revise/);
  expect(project.read(`${TASK}/INSTRUCTIONS.md`)).toBe('Second\n');
  expect((await cli(project, 'show', 'task')).stdout).toContain(
    'Total iterations: 3\n   Setup iterations: 3',
  );
  expect(posts.map(({ headers }) => headers.title)).toEqual(
    Array(2).fill('task: instructions written'),
  );
});

test('verify and validate exit with 0 only on a pass', async () => {
  const project = await withTask();
  project.script({ review: [{ verdict: 'pass' }, { verdict: 'fail', issues: ['Vague'] }, {}] });
  expect(
    await cli(
      project,
      'verify',
      'task',
      '--depth',
      'quick',
      '--report-path',
      'r.md',
      '--show-report',
    ),
  ).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Check passed[^]*# Verification of task: pass[^]*✓ task: pass/),
  });
  expect(project.exists('r.md')).toBe(true);
  const validated = await cli(project, 'validate', 'task', '--json');
  expect([validated.code, JSON.parse(validated.stdout)]).toMatchObject([
    2,
    { verdict: 'fail', issues: ['Vague'] },
  ]);
  expect(await cli(project, 'verify', 'task')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('No verdict'),
  });
});
