import { readdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { plainProject, type TempProject } from '@ci/testkit';
import { expect, test } from 'vitest';
import {
  createWorkspace,
  deleteTemplate,
  findTemplate,
  importWorkspace,
  type Level,
  listTemplates,
  openProject,
  readSettings,
  readTemplate,
  saveTemplate,
  useTemplate,
  writeSetting,
} from '../src/index.js';
import { findKey, findProject, workspaceConfig } from '../src/internal.js';

const open = ({ root: cwd, env }: TempProject) => openProject({ cwd, env });
const sourceOf = (project: TempProject, level: Level, key: string) =>
  readSettings(open(project), level).find((it) => it.key === key);

test('a value is set and unset at each level, and its source follows', async () => {
  const project = plainProject();
  const levels: Level[] = ['user', 'project', await createWorkspace(open(project), 'task')];
  const seen = () => sourceOf(project, levels[2] ?? 'user', 'verification.maxAttempts');
  for (const [index, level] of levels.entries())
    await writeSetting(open(project), level, 'verification.maxAttempts', index + 3);

  const steps = [seen()];
  for (const level of levels.toReversed()) {
    await writeSetting(open(project), level, 'verification.maxAttempts', undefined);
    steps.push(seen());
  }
  expect(steps).toMatchObject([
    { value: 5, source: 'workspace' },
    { value: 4, source: 'project' },
    { value: 3, source: 'user' },
    { value: 2, source: 'default' },
  ]);
  expect(project.read('.claude-iterate.json')).toBe('{}\n');
});

test("a workspace's own fields are set too, and unsetting one gives the project's default", async () => {
  const project = plainProject({ '.claude-iterate.json': '{"defaultMaxIterations": 30}' });
  const workspace = await createWorkspace(open(project), 'task');
  await writeSetting(open(project), workspace, 'maxIterations', 5);
  expect((await workspace.getMetadata()).maxIterations).toBe(5);
  await writeSetting(open(project), workspace, 'maxIterations', undefined);
  expect((await workspace.getMetadata()).maxIterations).toBe(30);
  await expect(writeSetting(open(project), workspace, 'maxIterations', 0)).rejects.toThrow(
    'maxIterations',
  );
});

test('a bad value is mended in place, unknown keys stay, and concurrent writes lose nothing', async () => {
  const project = plainProject({
    '.claude-iterate.json': Buffer.from('\ufeff{"mine": 1,\r\n"timeout": "soon"}', 'utf16le'),
  });
  const place = findProject({ cwd: project.root, env: project.env });
  await Promise.all([
    writeSetting(place, 'project', 'timeout', '5m'),
    writeSetting(place, 'project', 'model', 'm'),
  ]);
  await expect(writeSetting(place, 'project', 'maxCost', -1)).rejects.toThrow(
    'Invalid value for maxCost',
  );
  expect(JSON.parse(project.read('.claude-iterate.json'))).toEqual({
    mine: 1,
    timeout: '5m',
    model: 'm',
  });
});

test('a file that holds a token is private', async () => {
  const file = await writeSetting(open(plainProject()), 'user', 'notifyToken', 'tk_1');
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

test("a workspace's file is private once it holds a token or an agent's variable", async () => {
  const project = open(plainProject());
  const made = await createWorkspace(project, 'made', { config: { notifyToken: 'tk_1' } });
  const set = await createWorkspace(project, 'set');
  await writeSetting(project, set, 'agents.codex.env.OPENAI_API_KEY', 'tk_1');
  const modes = [made, set].map(({ path }) => statSync(`${path}/.metadata.json`).mode & 0o777);
  expect(modes).toEqual([0o600, 0o600]);
});

test.each([
  ['check', 'Did you mean checks?'],
  ['claude.arg', 'Did you mean claude.args?'],
  ['depth', 'Did you mean verification.depth?'],
  ['NOTIFYURL', 'Did you mean notifyUrl?'],
  ['maxIterations', 'set defaultMaxIterations for new ones'],
  ['constructor', /^See them all/],
])('the key %s gets the hint %s', (key, hint) => {
  expect(() => findKey(key, 'project')).toThrow(
    expect.objectContaining({
      hint: expect.stringMatching(hint),
    }),
  );
});

test("the project's notification settings reach a workspace that has chosen none", async () => {
  const project = plainProject();
  const plain = await createWorkspace(open(project), 'plain');
  const own = await createWorkspace(open(project), 'own', { notifyUrl: 'http://127.0.0.1/own' });
  project.write({
    '.claude-iterate.json': '{"notifyUrl": "http://127.0.0.1/project", "notifyEvents": ["error"]}',
  });
  expect(workspaceConfig(open(project), await plain.getMetadata())).toMatchObject({
    notifyUrl: 'http://127.0.0.1/project',
    notifyEvents: ['error'],
  });
  expect(workspaceConfig(open(project), await own.getMetadata())).toMatchObject({
    notifyUrl: 'http://127.0.0.1/own',
    notifyEvents: ['all'],
  });
});

test('a template carries instructions, settings and checks, but no progress or secret', async () => {
  const project = plainProject({
    '.claude-iterate.json': '{"protect": ["test"], "templatesDir": "shared"}',
  });
  const agents = { codex: { model: 'm', env: { OPENAI_API_KEY: 'tk_1' } } };
  const config = { checks: ['npm test'], notifyToken: 'tk_1', agents };
  const source = await createWorkspace(open(project), 'task', {
    instructions: 'Do it',
    mode: 'iterative',
    delay: 9,
    notifyUrl: 'http://127.0.0.1/tk_1',
    config,
  });
  await source.incrementIterations('execution');
  const template = await saveTemplate(open(project), source, {
    name: 'fix',
    description: 'Fixes',
    tags: ['a'],
  });
  expect(project.read('shared/fix/.template.json')).not.toContain('tk_1');

  const copy = await useTemplate(open(project), template, 'copy', { delay: 1 });
  expect(await copy.getInstructions()).toBe('Do it');
  expect(await copy.getMetadata()).toMatchObject({
    mode: 'iterative',
    maxIterations: 20,
    delay: 1,
    totalIterations: 0,
    config: { checks: ['npm test'], protect: ['test'], agents: { codex: { model: 'm' } } },
  });
  await expect(saveTemplate(open(project), source, { name: 'fix' })).rejects.toThrow(
    'already exists',
  );
  await expect(saveTemplate(open(project), source, { name: '../x' })).rejects.toThrow(
    'Invalid template name',
  );
  expect(await saveTemplate(open(project), copy, { name: 'fix', force: true })).toMatchObject({
    delay: 1,
  });
});

test("a project's template shadows a global one, and a broken one hides nothing", () => {
  const project = plainProject({
    '.claude-iterate.json': '{"globalTemplatesDir": "~/mine"}',
    '../home/mine/a/INSTRUCTIONS.md': 'global',
    '../home/mine/b/INSTRUCTIONS.md': '',
    '../home/mine/b/.template.json': '{"delay": "x"}',
    'claude-iterate/templates/a/INSTRUCTIONS.md': '\ufeffproject',
  });
  expect(listTemplates(open(project))).toMatchObject([
    { name: 'a', scope: 'project', instructions: 'project' },
    { name: 'b', error: { message: expect.stringContaining('delay') } },
  ]);
  deleteTemplate(findTemplate(open(project), 'a'));
  expect(readTemplate(findTemplate(open(project), 'a')).instructions).toBe('global');
  expect(() => findTemplate(open(project), 'a', 'project')).toThrow('Template not found');
});

test('an import is renamed, or leaves nothing', async () => {
  const project = plainProject();
  const source = await createWorkspace(open(project), 'task');
  const metadata = `${source.path}/.metadata.json`;
  const imported = (fill: (file: string) => void) =>
    importWorkspace(open(project), 'copy', {}, async (folder) => fill(`${folder}/.metadata.json`));

  await expect(imported((file) => symlinkSync(metadata, file))).rejects.toThrow('not a plain file');
  await expect(imported((file) => writeFileSync(file, '{}'))).rejects.toThrow(
    'Metadata validation failed',
  );
  const withLink = (file: string) => {
    writeFileSync(file, project.read(metadata));
    symlinkSync(metadata, file.replace('.metadata.json', 'verification-report.md'));
  };
  await expect(imported(withLink)).rejects.toThrow('would lead writes outside');
  expect(readdirSync(open(project).workspacesDir).sort()).toEqual([
    '.biome.json',
    '.gitignore',
    '.prettierrc',
    'task',
  ]);
  const copy = await imported((file) => writeFileSync(file, project.read(metadata)));
  expect(await copy.getMetadata()).toEqual({ ...(await source.getMetadata()), name: 'copy' });
});

test('a mistyped key can be unset, and a workspace can choose all events over the project', async () => {
  const project = plainProject({ '.claude-iterate.json': '{"maxCots": 1}' });
  const workspace = await createWorkspace(open(project), 'task');
  await writeSetting(open(project), 'project', 'maxCots', undefined);
  await writeSetting(open(project), 'project', 'notifyEvents', ['error']);
  await writeSetting(open(project), workspace, 'notifyEvents', ['all']);
  expect(open(project).warnings).toEqual([]);
  expect(sourceOf(project, workspace, 'notifyEvents')).toMatchObject({
    value: ['all'],
    source: 'workspace',
  });
});
