import { readdirSync } from 'node:fs';
import { plainProject } from '@ci/testkit';
import { expect, test } from 'vitest';
import {
  InvalidMetadataError,
  Workspace,
  WorkspaceBusyError,
  WorkspaceExistsError,
  WorkspaceNotFoundError,
  type WorkspaceOptions,
} from '../src/index.js';
import { lockWorkspace } from '../src/internal.js';

async function created(options?: WorkspaceOptions) {
  const project = plainProject();
  return { project, workspace: await Workspace.init('task', project.path('task'), options) };
}

test('init lays out the folder, with the defaults', async () => {
  const { project, workspace } = await created();
  expect(readdirSync(workspace.path).sort()).toEqual(['.metadata.json', 'TODO.md', 'working']);
  expect(await workspace.getMetadata()).toEqual({
    name: 'task',
    created: expect.any(String),
    status: 'in_progress',
    mode: 'loop',
    totalIterations: 0,
    setupIterations: 0,
    executionIterations: 0,
    maxIterations: 50,
    delay: 2,
    stagnationThreshold: 2,
    notifyEvents: ['all'],
  });
  expect([
    workspace.getTodoPath(),
    workspace.getInstructionsPath(),
    workspace.getWorkingDir(),
  ]).toEqual(
    ['task/TODO.md', 'task/INSTRUCTIONS.md', 'task/working'].map((path) => project.path(path)),
  );
});

test('iterative mode allows 20 iterations unless told otherwise', async () => {
  const limit = async (options: WorkspaceOptions) =>
    (await (await created(options)).workspace.getMetadata()).maxIterations;
  expect(await limit({ mode: 'iterative' })).toBe(20);
  expect(await limit({ mode: 'iterative', maxIterations: 7 })).toBe(7);
});

test.each(['my task', 'a/b', '..', '', 'ünï', 'x\n', 'x'.repeat(256)])(
  'the name %j is refused',
  async (name) => {
    await expect(Workspace.init(name, plainProject().path('x'))).rejects.toThrow(
      'Invalid workspace name',
    );
  },
);

test('invalid options create nothing', async () => {
  const project = plainProject();
  await expect(Workspace.init('task', project.path('task'), { maxIterations: 0 })).rejects.toThrow(
    InvalidMetadataError,
  );
  expect(readdirSync(project.root)).toEqual([]);
});

test('a second init is refused', async () => {
  const { workspace } = await created();
  await expect(Workspace.init('task', workspace.path)).rejects.toThrow(WorkspaceExistsError);
});

test('load tells a missing workspace from a broken one', async () => {
  const project = plainProject({
    'empty/.metadata.json': '',
    'wrong/.metadata.json': '{"name": 1}',
  });
  const load = (name: string) => Workspace.load(name, project.path(name));
  await expect(load('none')).rejects.toThrow(WorkspaceNotFoundError);
  await expect(load('empty')).rejects.toThrow(InvalidMetadataError);
  await expect(load('wrong')).rejects.toThrow(/^Metadata validation failed: name: expected string/);
});

test('concurrent updates lose nothing', async () => {
  const { workspace } = await created();
  await Promise.all([
    ...Array.from({ length: 30 }, (_, index) =>
      workspace.incrementIterations(index < 10 ? 'setup' : 'execution'),
    ),
    workspace.updateMetadata({ delay: 9 }),
  ]);
  expect(await workspace.getMetadata()).toMatchObject({
    totalIterations: 30,
    setupIterations: 10,
    executionIterations: 20,
    delay: 9,
    lastRun: expect.any(String),
  });
});

test('an invalid update is refused, and the file stays as it was', async () => {
  const { project, workspace } = await created();
  const before = project.read('task/.metadata.json');
  await expect(workspace.updateMetadata({ delay: -1 })).rejects.toThrow('delay');
  expect(project.read('task/.metadata.json')).toBe(before);
});

test('a rewrite keeps keys that we do not know, and config merges within its sections', async () => {
  const { project, workspace } = await created();
  const foreign = {
    verification: { verificationAttempts: 1 },
    config: { mine: 1, claude: { command: 'x' } },
  };
  project.write({
    'task/.metadata.json': JSON.stringify({ ...(await workspace.getMetadata()), ...foreign }),
  });
  await workspace.updateConfig({ claude: { args: ['-a'] }, outputLevel: 'quiet' });
  const written = JSON.parse(project.read('task/.metadata.json'));
  expect(written.verification).toEqual(foreign.verification);
  expect(written.config).toEqual({
    mine: 1,
    claude: { command: 'x', args: ['-a'] },
    outputLevel: 'quiet',
  });
});

test('without a journal, the status file says whether it is complete', async () => {
  const { project, workspace } = await created();
  expect(await workspace.getCompletionStatus()).toEqual({
    isComplete: false,
    hasTodo: true,
    hasInstructions: false,
    remainingCount: null,
  });
  expect(await workspace.validateStatus()).toEqual({ valid: true });

  project.write({
    'task/.status.json': '{"complete": true, "progress": {"completed": 2, "total": 5}}',
  });
  expect(await workspace.getInfo()).toMatchObject({
    name: 'task',
    path: workspace.path,
    isComplete: true,
    remainingCount: 3,
  });
  expect(await workspace.validateStatus()).toEqual({
    valid: true,
    warnings: ['Marked complete at 2/5'],
  });

  project.write({ 'task/.status.json': '{"complete": true' });
  expect(await workspace.getStatus()).toEqual({ complete: false, lastUpdated: expect.any(String) });
  expect(await workspace.validateStatus()).toEqual({
    valid: false,
    errors: [expect.stringContaining('not valid JSON')],
  });
});

test('instructions are written and read back', async () => {
  const { workspace } = await created();
  await expect(workspace.getInstructions()).rejects.toThrow('has no instructions');
  await workspace.writeInstructions('Do "it" $(now)\r\n');
  expect(await workspace.hasInstructions()).toBe(true);
  expect(await workspace.getInstructions()).toBe('Do "it" $(now)\r\n');
});

test('reset forgets counters, status and the claim, and keeps the rest', async () => {
  const { project, workspace } = await created({ delay: 7 });
  project.write({ 'task/.status.json': '{"complete": true}', 'task/working/note': 'kept' });
  await workspace.incrementIterations('execution');
  await workspace.markError();
  expect((await workspace.getMetadata()).status).toBe('error');
  await workspace.markCompleted();
  expect((await workspace.getMetadata()).status).toBe('completed');

  await workspace.resetIterations();
  expect(await workspace.getMetadata()).toMatchObject({
    status: 'in_progress',
    totalIterations: 0,
    executionIterations: 0,
    delay: 7,
  });
  expect(await workspace.isComplete()).toBe(false);
  expect(project.read('task/working/note')).toBe('kept');
});

test('reset is refused while the workspace runs', async () => {
  const { workspace } = await created();
  const lock = lockWorkspace(workspace);
  await expect(workspace.resetIterations()).rejects.toThrow(WorkspaceBusyError);
  lock.release();
});
