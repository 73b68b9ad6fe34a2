import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { gitProject, plainProject } from '@ci/testkit';
import { expect, test } from 'vitest';
import { cli, cliJson, start } from './cli.js';

const WORKSPACES = 'claude-iterate/workspaces';

test('init creates a workspace with its options, and says what is next', async () => {
  const project = gitProject();
  const flags =
    '-m 7 -d 0 --mode ITERATIVE --stagnation-threshold 0 --notify-url https://ntfy.example/t --notify-events completion,error';
  const { code, stdout } = await cli(project, 'init', 'task', ...flags.split(' '));
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /^✓ Workspace created: task\n[^]*Mode: iterative\n.*Max iterations: 7\n.*Delay: 0s[^]*claude-iterate run task\n$/,
  );
  expect(JSON.parse(project.read(`${WORKSPACES}/task/.metadata.json`))).toMatchObject({
    stagnationThreshold: 0,
    notifyUrl: 'https://ntfy.example/t',
    notifyEvents: ['completion', 'error'],
  });
  expect(project.git('status', '--porcelain')).toBe('');
});

test('init takes instructions from a file or from standard input', async () => {
  const project = plainProject({ 'goal.md': Buffer.from('\ufeffFrom a file', 'utf16le') });
  await cli(project, 'init', 'a', '--instructions', 'goal.md');
  await start(project, ['init', 'b', '--instructions', '-'], 'From a pipe').ended;
  expect(['a', 'b'].map((name) => project.read(`${WORKSPACES}/${name}/INSTRUCTIONS.md`))).toEqual([
    'From a file',
    'From a pipe',
  ]);
});

test.each([
  ['init a/b', 'Invalid workspace name. Use only letters, numbers, hyphens, and underscores.'],
  ['init a -m 0', 'Max iterations must be at least 1'],
  ['init a -m -5', 'Max iterations must be positive'],
  ['init a -m 5x', 'Max iterations must be a whole number'],
  ['init a -d -1', 'Delay must be non-negative'],
  ['init a --stagnation-threshold -1', 'Stagnation threshold must be non-negative'],
  ['init a --mode parallel', "Invalid mode. Use 'loop' or 'iterative'."],
  ['init a --notify-url ftp://x', 'Invalid notification URL'],
  ['init a --notify-events done', 'Invalid notification event'],
  ['init a --instructions none.md', "'none.md' does not exist"],
  ['init', "Missing required argument 'name'"],
  ['list --status pending', "Invalid status. Use 'in_progress', 'completed', or 'error'."],
  ['show a', 'Workspace not found: a'],
  ['reset ../a', 'Invalid workspace name'],
  ['run a', 'Workspace not found: a'],
  ['run a --prompt=', 'The prompt is empty'],
  ['run a --prompt x --check=', '--check is empty'],
  ['run a --prompt x --timeout soon', 'Invalid duration for --timeout'],
  ['run a --prompt x --max-cost free', 'Invalid --max-cost'],
  ['run a --prompt x --output loud', 'Invalid output level'],
  ['run a --prompt x --chek y', 'Did you mean --check?'],
  ['lst', "Unknown command 'lst'"],
])('"%s" gets exit 1, a cause and a remedy, and writes nothing', async (command, message) => {
  const project = plainProject();
  const { code, stdout, stderr } = await cli(project, ...command.split(' '));
  expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
  expect(stderr).toContain(message);
  expect(stderr).toMatch(/^✗ .+\n {2}.+\n$/);
  expect(project.exists('claude-iterate')).toBe(false);
});

test('of several inits at once, one wins', async () => {
  const project = plainProject();
  const results = await Promise.all([1, 2, 3, 4].map(() => cli(project, 'init', 'task')));
  expect(results.filter(({ code }) => code === 0)).toHaveLength(1);
  expect(
    results.filter(({ stderr }) => stderr.includes("Workspace 'task' already exists")),
  ).toHaveLength(3);
});

test('updates from several processes, through the built library, lose nothing', async () => {
  const project = plainProject();
  await cli(project, 'init', 'task');
  const library = pathToFileURL(join(import.meta.dirname, '../packages/workspace/dist/index.js'));
  const script = `const { Workspace } = await import('${library.href}');
    const workspace = await Workspace.load('task', '${WORKSPACES}/task');
    for (let i = 0; i < 25; i++) await workspace.incrementIterations('execution');`;
  const options = { cwd: project.root, env: project.env };
  await Promise.all(
    [1, 2, 3, 4].map(() =>
      promisify(execFile)('node', ['--input-type=module', '-e', script], options),
    ),
  );
  expect(await cliJson(project, 'show', 'task')).toMatchObject([{ iterations: 100 }]);
});

test('list shows, filters and counts, and one broken workspace does not hide the rest', async () => {
  const project = plainProject({
    '.claude-iterate.json': '{"claude": {"args": ["--dangerously-skip-permissions"]}}',
  });
  expect((await cli(project, 'list')).stdout).toBe(
    'No workspaces found. Initialize a workspace: claude-iterate init <name>\n',
  );
  await cli(project, 'init', 'good');
  project.write({
    [`${WORKSPACES}/good/.status.json`]:
      '{"complete": false, "progress": {"completed": 2, "total": 7}}',
    [`${WORKSPACES}/bad/.metadata.json`]: '{"name": ',
  });

  const { code, stdout } = await cli(project, 'list');
  expect(code).toBe(0);
  expect(stdout).toMatch(/bad\n {3}Cannot be read: Metadata validation failed/);
  expect(stdout).toContain(
    '🔄 good\n   Status: in_progress (5 remaining)\n   Iterations: 0\n\nTotal: 2 workspace(s)',
  );
  expect(stdout).toContain('Permission prompts disabled');
  expect((await cli(project, 'list', '--status', 'completed')).stdout).toBe(
    'No workspaces with status: completed\n',
  );
  expect(await cliJson(project, 'list')).toMatchObject([
    [
      { name: 'bad', status: 'error' },
      { name: 'good', outcome: null, costUsd: 0, steps: [{ id: 'goal', attempts: 0 }] },
    ],
  ]);
  expect((await cli(project, 'show', 'bad')).stderr).toContain(
    'Failed to show workspace info: Metadata validation failed: ',
  );
  expect(await cliJson(project, 'show', 'bad')).toMatchObject([
    { error: { code: 'INVALID_METADATA' } },
  ]);
});

test("show gives progress and settings, and an agent's words stay text", async () => {
  const project = plainProject();
  await cli(project, 'init', 'task');
  const status = {
    complete: true,
    progress: { completed: 25, total: 30 },
    summary: 'Moved\n\x1b[2J25',
    phase: 'db',
  };
  project.write({ [`${WORKSPACES}/task/.status.json`]: JSON.stringify(status) });
  const { stdout } = await cli(project, 'show', 'task');
  expect(stdout).toContain(
    'Remaining items: 5\n   Status file progress: 25/30\n   Summary: Moved 25\n   Phase: db\n   ⚠️  Marked complete at 25/30',
  );
  expect(stdout).toMatch(
    /^=== Workspace: task ===[^]*Instructions: ✗[^]*Max iterations: 50[^]*Created: \d{4}-\d\d-\d\d \d\d:[^]*setup task/,
  );
});

test('reset begins a new run', async () => {
  const project = plainProject();
  await cli(project, 'run', 'task', '--prompt', 'Go', '--no-delay');
  expect((await cli(project, 'reset', 'task')).stdout).toMatch(
    /Current iterations: 2\n\n✓ Iteration count reset!\n {2}New count: 0\n {2}Status: in_progress/,
  );
  expect(await cliJson(project, 'show', 'task')).toMatchObject([
    { outcome: null, costUsd: 0, iterations: 0, steps: [{ attempts: 0 }] },
  ]);
});

test('doctor passes a sound set-up, and gives a remedy for each fault', async () => {
  const project = plainProject();
  const sound = await cli(project, 'doctor');
  expect(sound).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(
      /✓ Node .*\n✓ git .*\n✓ config .*\n✓ agent +0\.0\.0 \(stand-in\)/,
    ),
  });

  project.write({
    '.claude-iterate.json': '{"claude": {"command": "no-such-agent"}, "chekcs": []}',
  });
  project.env.PATH = project.home;
  expect((await cli(project, 'doctor')).code).toBe(1);
  const fault = (name: string, status: string) => ({ name, status, remedy: expect.any(String) });
  expect(await cliJson(project, 'doctor')).toMatchObject([
    {
      ok: false,
      checks: [
        { status: 'ok' },
        fault('git', 'fail'),
        { status: 'ok' },
        fault('config', 'warn'),
        fault('agent', 'fail'),
        fault('isolation', 'warn'),
        fault('sandbox', 'warn'),
        fault('checks', 'warn'),
      ],
    },
  ]);

  project.write({ '.claude-iterate.json': '{' });
  expect((await cli(project, 'doctor')).stdout).toMatch(/✗ config .*line 1/);
});

test.for([
  [['run', 'Make the tests pass'], "claude-iterate run task --prompt 'Make the tests pass'"],
  [['run', 'PLAN.md'], 'claude-iterate plan run PLAN.md'],
  [['pipeline', 'feature.yaml'], 'claude-iterate pipeline run feature.yaml'],
  [['supervise', 'TASKS.md'], 'claude-iterate supervise --tasks TASKS.md'],
  [['supervise', '--model', 'opus'], 'go after --'],
  [['run', 'task', '--prompt', 'Go', '--protect', 'tests', '--dry-run'], "'tests' matches no file"],
] as const)('%j gets the hint %j', async ([words, hint]) => {
  expect((await cli(gitProject(), ...words)).stderr).toContain(hint);
});
