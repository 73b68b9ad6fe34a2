import { readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { gitProject, plainProject, type TempProject } from '@ci/testkit';
import { expect, test } from 'vitest';
import { gitVersion, ProjectFiles } from '../src/internal.js';

function open(project: TempProject, folder = '.') {
  const root = project.path(folder);
  return ProjectFiles.open({
    root,
    storeDir: project.path('../store'),
    id: 'test',
    exclude: [`${root}/ours`],
    env: project.env,
  });
}

async function changedBy(project: TempProject, act: () => unknown, folder?: string) {
  const files = await open(project, folder);
  const { checkpoints } = files;
  act();
  const changes = await checkpoints.changes({
    from: checkpoints.opening,
    to: await files.take('After'),
  });
  return changes.map(({ path }) => path);
}

test.each([
  ['in git', gitProject],
  ['outside git', plainProject],
])(
  'edits, new files and deletions are seen %s, and ignored files are not',
  async (_where, makeProject) => {
    const project = makeProject({
      '.gitignore': 'out/',
      edited: 'aa',
      gone: '',
      same: 'x',
      'was-file': '',
    });
    const changed = await changedBy(project, () => {
      for (const path of ['gone', 'was-file']) rmSync(project.path(path));
      project.write({
        edited: 'bb',
        same: 'x',
        'new/ü "q"\t.txt': '',
        'was-file/a': '',
        'out/a': '',
        'ours/a': '',
      });
    });
    expect(changed).toEqual(['edited', 'gone', 'new/ü "q"\t.txt', 'was-file', 'was-file/a']);
  },
);

test("a checkpoint touches none of the user's branch, index, stash or hooks", async () => {
  const project = gitProject({ a: '1' });
  project.write({ a: 'staged' });
  project.git('add', 'a');
  writeFileSync(project.path('.git/hooks/reference-transaction'), '#!/bin/sh\ntouch hooked', {
    mode: 0o755,
  });
  const look = () => [
    readFileSync(project.path('.git/index')),
    project.git('for-each-ref', 'refs/heads', 'refs/stash'),
  ];
  const before = look();
  expect(await changedBy(project, () => project.write({ a: 'loose', b: '' }))).toEqual(['a', 'b']);
  expect(look()).toEqual(before);
  expect(project.exists('hooked')).toBe(false);
});

test('it works with no commit, no identity and a stale index.lock', async () => {
  const project = plainProject();
  project.git('init');
  project.write({ '.git/index.lock': '' });
  expect(await changedBy(project, () => project.write({ a: '' }))).toEqual(['a']);
});

test('work is seen though it was committed, or git was told to look away', async () => {
  const project = gitProject({ a: '1', hidden: '1', skipped: '1' });
  project.git('update-index', '--assume-unchanged', 'hidden');
  project.git('update-index', '--skip-worktree', 'skipped');
  const changed = await changedBy(project, () => {
    project.write({ a: '22', hidden: '22', skipped: '22' });
    project.git('commit', '-am', 'Work');
  });
  expect(changed).toEqual(['a', 'hidden', 'skipped']);
});

test('work is seen in the middle of a merge conflict', async () => {
  const project = gitProject({ a: '1' });
  project.git('checkout', '-b', 'other');
  for (const [text, next] of [
    ['2', 'main'],
    ['3', 'main'],
  ] as const) {
    project.write({ a: text });
    project.git('commit', '-am', text);
    project.git('checkout', next);
  }
  expect(() => project.git('merge', 'other')).toThrow('merge');
  expect(await changedBy(project, () => project.write({ a: 'resolved' }))).toEqual(['a']);
});

test('work is seen inside submodules and nested repositories', async () => {
  const project = gitProject();
  project.write({ 'module/a': '1', 'module/.gitignore': 'out' });
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Begin']])
    project.git('-C', 'module', ...args);
  project.git('add', 'module');
  const changed = await changedBy(project, () => {
    project.git('init', 'fresh');
    project.write({ 'module/a': '22', 'module/b': '', 'module/out': '', 'fresh/a': '' });
  });
  expect(changed).toEqual(['fresh/a', 'module/a', 'module/b']);
});

test('a project in a subfolder sees only its own files, by its own paths', async () => {
  const project = gitProject({ 'app/a': '1', b: '1' });
  expect(await changedBy(project, () => project.write({ 'app/a': '22', b: '22' }), 'app')).toEqual([
    'a',
  ]);
});

test('a project that its repository ignores is still seen', async () => {
  const project = gitProject({ '.gitignore': 'app', 'app/a': '1' });
  expect(await changedBy(project, () => project.write({ 'app/a': '22' }), 'app')).toEqual(['a']);
});

test('a huge new file is left out', async () => {
  const project = gitProject();
  const changed = await changedBy(project, () => {
    project.write({ dump: '', small: '' });
    truncateSync(project.path('dump'), 51 << 20);
  });
  expect(changed).toEqual(['small']);
});

test('checkpoints outlast garbage collection, and give patches and old contents', async () => {
  const project = gitProject();
  project.write({ a: 'old\n', b: 'old\n' });
  const from = (await open(project)).checkpoints.opening;
  project.write({ a: 'new\n', b: 'new\n' });
  const files = await open(project);
  const { checkpoints } = files;
  project.git('gc', '--prune=now');

  const span = { from, to: checkpoints.opening, paths: ['a'] };
  expect(await files.take('Nothing changed')).toBe(span.to);
  expect(await checkpoints.changes(span)).toEqual([{ path: 'a', added: 1, removed: 1 }]);
  expect(await checkpoints.patch(span, 1000)).toEqual({
    text: expect.stringMatching(/-old\n\+new\n$/),
    cut: false,
  });
  expect(await checkpoints.patch(span, 10)).toEqual({ text: 'diff --git', cut: true });
  expect(String(await checkpoints.read(from, 'a'))).toBe('old\n');
  expect(await checkpoints.read(from, 'none')).toBeUndefined();
  expect(await checkpoints.listFiles()).toEqual(['a', 'b']);
  expect([await checkpoints.orOpening(from), await checkpoints.orOpening('1'.repeat(40))]).toEqual([
    from,
    span.to,
  ]);
});

test('a missing git is named', async () => {
  const { root, home } = plainProject();
  await expect(gitVersion(root, { PATH: home })).rejects.toMatchObject({ code: 'GIT_NOT_FOUND' });
});
