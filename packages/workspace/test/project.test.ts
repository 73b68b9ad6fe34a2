import { chmodSync, chownSync, mkdirSync } from 'node:fs';
import { gitProject, plainProject, type TempProject } from '@ci/testkit';
import { expect, test } from 'vitest';
import { createWorkspace, openProject } from '../src/index.js';
import { readSnapshots, workspaceConfig } from '../src/internal.js';

const open = (project: TempProject, folder = '.', env = {}) =>
  openProject({ cwd: project.path(folder), env: { ...project.env, ...env } });

test("config is layered: defaults, the user's, the project's, the workspace's", async () => {
  const project = gitProject({
    '../home/.config/claude-iterate/config.json':
      '{"defaultDelay": 5, "model": "user", "claude": {"command": "mine"}}',
    '.claude-iterate.json': '{"model": "project", "maxAttempts": 9, "claude": {"args": ["-p"]}}',
  });
  const workspace = await createWorkspace(open(project), 'task');
  const metadata = await workspace.updateConfig({ model: 'workspace' });
  expect(metadata.delay).toBe(5);
  expect(workspaceConfig(open(project), metadata)).toMatchObject({
    model: 'workspace',
    maxAttempts: 9,
    claude: { command: 'mine', args: ['-p'] },
    timeout: '60m',
  });
});

test('XDG_CONFIG_HOME moves the user config', () => {
  const project = plainProject({ '../xdg/claude-iterate/config.json': '{"model": "xdg"}' });
  expect(open(project, '.', { XDG_CONFIG_HOME: project.path('../xdg') }).config.model).toBe('xdg');
});

test("a new workspace takes the project's defaults, and options beat them", async () => {
  const defaults = {
    defaultMaxIterations: 30,
    defaultStagnationThreshold: 4,
    notifyUrl: 'http://127.0.0.1/t',
    notifyEvents: ['error'],
    workspacesDir: 'jobs',
  };
  const project = plainProject({ '.claude-iterate.json': JSON.stringify(defaults) });
  const workspace = await createWorkspace(open(project), 'task', { stagnationThreshold: 0 });
  expect(workspace.path).toBe(project.path('jobs/task'));
  expect(await workspace.getMetadata()).toMatchObject({
    maxIterations: 30,
    stagnationThreshold: 0,
    notifyUrl: defaults.notifyUrl,
    notifyEvents: ['error'],
  });
});

test('the project is found from a subfolder, but never beyond the repository', () => {
  const project = gitProject({
    '../.claude-iterate.json': '{}',
    'app/.claude-iterate.json': '{}',
    'app/src/a': '',
    'lib/a': '',
  });
  expect(open(project, 'app/src').root).toBe(project.path('app'));
  expect(open(project, 'lib').root).toBe(project.path('lib'));
});

test('outside git the search stops short of the home folder', () => {
  const project = plainProject({ '.claude-iterate.json': '{}', 'src/a': '' });
  expect(open(project, 'src').root).toBe(project.root);
  expect(open(project, 'src', { HOME: project.root }).root).toBe(project.path('src'));
});

test.each([
  ['{"defaultDelay": "soon"}', /\.claude-iterate\.json: defaultDelay: expected number/],
  ['{"defaultDelay": }', /\.claude-iterate\.json is not valid JSON: .* line 1/],
  ['[]', /expected object/],
  ['{"workspacesDir": "."}', /holds the whole project/],
])('the config %s is refused', (text, message) => {
  expect(() => open(plainProject({ '.claude-iterate.json': text }))).toThrow(message);
});

test('a mistyped key is warned of', () => {
  expect(open(plainProject({ '.claude-iterate.json': '{"check": ["x"]}' })).warnings).toEqual([
    expect.stringContaining("'check' in "),
  ]);
});

test('workspaces do not dirty the tree, even with the longest name', async () => {
  const project = gitProject();
  await createWorkspace(open(project), 'x'.repeat(255), { instructions: 'Do it' });
  expect(project.git('status', '--porcelain')).toBe('');
});

test('a broken workspace is listed beside the rest', async () => {
  const project = plainProject();
  expect([...readSnapshots(open(project))]).toEqual([]);
  await createWorkspace(open(project), 'good');
  project.write({
    'claude-iterate/workspaces/bad/.metadata.json': '{',
    'claude-iterate/workspaces/stray': '',
  });
  mkdirSync(project.path('claude-iterate/workspaces/.hidden'));
  expect([...readSnapshots(open(project))]).toMatchObject([
    { name: 'bad', error: { code: 'INVALID_METADATA' } },
    { name: 'good', metadata: { name: 'good' } },
  ]);
});

test("a folder of the user's is not taken over for workspaces", async () => {
  const project = gitProject({
    '.claude-iterate.json': '{"workspacesDir": "test"}',
    'test/a.js': '',
  });
  await expect(createWorkspace(open(project), 'task')).rejects.toThrow('already holds other files');
  expect(project.exists('test/.gitignore')).toBe(false);
});

test.for([
  ['sticky, with an empty .git', 0o1777, '../.git/none'],
  ['sticky, with a real repository', 0o1777, '../.git/HEAD'],
  ['writable by all, with an empty .git', 0o777, '../.git/none'],
] as const)('config is not read from a parent that is %s', ([, mode, file]) => {
  const project = plainProject({ [file]: '', '../.claude-iterate.json': '{"model": "planted"}' });
  chmodSync(project.path('..'), mode);
  expect([open(project).root, open(project).config.model]).toEqual([project.root, undefined]);
});

test.runIf(process.getuid?.() === 0)(
  "another user's config is not found above, nor read in a shared folder",
  () => {
    const project = gitProject({ '.claude-iterate.json': '{"model": "planted"}', 'mine/a': '' });
    for (const path of ['.', '.claude-iterate.json']) chownSync(project.path(path), 1234, 1234);
    expect(open(project, 'mine').config.model).toBeUndefined();
    chmodSync(project.root, 0o1777);
    expect(() => open(project)).toThrow('belongs to another user');
  },
);
