import { execFileSync } from 'node:child_process';
import { pbkdf2, randomBytes } from 'node:crypto';
import {
  chmodSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
} from 'node:fs';
import { readdir } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describeTree, plainProject, type TempProject, tempFolder } from '@ci/testkit';
import { type Header, pack } from 'tar-stream';
import { expect, onTestFinished, test, vi } from 'vitest';
import {
  deleteArchive,
  findArchive,
  listArchives,
  listContents,
  readArchive,
  type SaveOptions,
  saveArchive,
  unpackArchive,
} from '../src/index.js';

const MANIFEST =
  '{"originalName": "old", "archiveName": "x", "archivedAt": "2020-01-01T00:00:00Z"}';

function save(project: TempProject, options: Partial<SaveOptions> = {}) {
  return saveArchive({
    folder: project.path('task'),
    name: 'task',
    archiveDir: project.path('archive'),
    ...options,
  });
}

async function tarOf(entries: (Partial<Header> & { name: string })[]) {
  const tar = pack();
  for (const header of entries) {
    if (header.type) tar.entry(header);
    else tar.entry(header, 'data');
  }
  tar.finalize();
  return buffer(Readable.from(tar as AsyncIterable<Buffer>));
}

test('a round trip keeps modes, links, empty folders and awkward names, and tar agrees', async () => {
  const project = plainProject({
    'task/run.sh': '#!/bin/sh',
    'task/empty-file': '',
    [`task/${'long-'.repeat(45)}/日本語 "ü"\n.txt`]: 'text',
    'task/noise': randomBytes(3 << 20),
    'task/log': 'a line\n'.repeat(500_000),
    'task/locked/file': 'x',
  });
  mkdirSync(project.path('task/empty'));
  symlinkSync('run.sh', project.path('task/link'));
  symlinkSync(`/${'far/'.repeat(40)}é`, project.path('task/outward'));
  chmodSync(project.path('task/run.sh'), 0o751);
  chmodSync(project.path('task/locked'), 0o750);
  const progress: number[] = [];
  const { path, bytes } = await save(project, {
    onProgress: (done, total) => progress.push(done / total),
  });

  const ours = tempFolder();
  const theirs = tempFolder();
  expect(await unpackArchive(path, ours)).toEqual({ outwardLinks: ['outward'] });
  execFileSync('tar', ['-xpzf', path, '--exclude=.archived.json'], { cwd: theirs });
  expect(describeTree(ours)).toEqual(describeTree(project.path('task')));
  expect(describeTree(`${theirs}/task`)).toEqual(describeTree(ours));
  expect(bytes).toBeLessThan(4 << 20);
  expect(progress.at(-1)).toBe(1);
  expect(statSync(path).mode & 0o777).toBe(0o600);
});

test('archives made in the same second do not overwrite each other, even with the longest name', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const project = plainProject({ 'task/a': 'a' });
  const name = 'n'.repeat(255);
  const saved = await Promise.all([1, 2, 3].map(() => save(project, { name })));
  expect(new Set(saved.map(({ path }) => path)).size).toBe(3);
  expect(await listArchives(project.path('archive'))).toMatchObject(
    Array(3).fill({ originalName: name }),
  );
});

test('pipes and excluded paths are left out', async () => {
  const project = plainProject({ 'task/a': 'a', 'task/b': 'b' });
  execFileSync('mkfifo', [project.path('task/pipe')]);
  const { path, skipped } = await save(project, { exclude: (it) => it === 'b' });
  expect(skipped).toEqual(['pipe']);
  expect(await listContents(path)).toEqual([{ path: 'a', type: 'file', size: 1 }]);
});

test.each([
  ['is interrupted', (_: TempProject, stop: AbortController) => stop.abort(), 'abort'],
  [
    'meets a file that shrinks',
    (project: TempProject) => truncateSync(project.path('task/big'), 5),
    'shrank',
  ],
  [
    'meets a new file',
    (project: TempProject) => project.write({ 'task/late': '' }),
    'late was written while',
  ],
])('a save that %s leaves no archive', async (_how, meddle, message) => {
  const project = plainProject({ 'task/big': randomBytes(8 << 20) });
  const stop = new AbortController();
  await expect(
    save(project, {
      mustBeStill: true,
      signal: stop.signal,
      onProgress: () => meddle(project, stop),
    }),
  ).rejects.toThrow(message);
  expect(readdirSync(project.path('archive'))).toEqual(['.gitignore']);
});

test('a save that fails before its first write leaves no draft', async () => {
  const project = plainProject({ 'task/a': 'a', 'task/b': 'b' });
  // These fill Node's four threads, so that any asynchronous file operation comes late.
  const busy = [1, 2, 3, 4].map(() => promisify(pbkdf2)('', '', 100_000, 8, 'sha512'));
  const removeA = (path: string) => {
    if (path === 'b') rmSync(project.path('task/a'));
    return false;
  };
  await expect(save(project, { exclude: removeA })).rejects.toThrow('ENOENT');
  await Promise.all(busy);
  expect(await readdir(project.path('archive'))).toEqual(['.gitignore']);
});

test("a folder with the user's other files in it is not hidden from git", async () => {
  const project = plainProject({ 'task/a': '', 'archive/notes.md': '' });
  await save(project);
  expect(project.exists('archive/.gitignore')).toBe(false);
});

test("the original tool's folders and tarballs are listed, read and deleted, beside a broken one", async () => {
  const project = plainProject({
    'archive/old-2020-01-01T00-00-00/.archived.json': MANIFEST,
    'archive/old-2020-01-01T00-00-00/a': 'a',
    'archive/bad.tar.gz': 'no',
  });
  const folder = project.path('archive');
  execFileSync('tar', ['-czf', 'packed.tar.gz', './old-2020-01-01T00-00-00'], { cwd: folder });
  expect(await listArchives(folder)).toMatchObject([
    { originalName: 'old', bytes: null },
    { archiveName: 'packed' },
    { archiveName: 'bad', error: { code: 'BAD_ARCHIVE' } },
  ]);

  for (const name of ['old-2020-01-01T00-00-00', `${folder}/packed.tar.gz`]) {
    const target = tempFolder();
    await unpackArchive(findArchive(folder, name), target);
    expect(readdirSync(target)).toEqual(['a']);
    deleteArchive(findArchive(folder, name));
  }
  expect(readdirSync(folder)).toEqual(['bad.tar.gz']);
  for (const name of ['..', '', 'packed', '/elsewhere/bad.tar.gz'])
    expect(() => findArchive(folder, name)).toThrow('Archive not found');
});

test.each<[string, (Partial<Header> & { name: string })[], string]>([
  ['a parent path', [{ name: 'top/../../escaped' }], 'leads outside'],
  ['an absolute path', [{ name: '/top/escaped' }], 'leads outside'],
  [
    'a file through a link',
    [{ name: 'top/l', type: 'symlink', linkname: '..' }, { name: 'top/l/escaped' }],
    'through a link',
  ],
  [
    'a file onto a link',
    [{ name: 'top/l', type: 'symlink', linkname: '../escaped' }, { name: 'top/l' }],
    'through a link',
  ],
  [
    'a link through a link',
    [
      { name: 'top/l', type: 'symlink', linkname: '..' },
      { name: 'top/l/escaped', type: 'symlink', linkname: 'x' },
    ],
    'through a link',
  ],
  [
    'a hard link to outside',
    [{ name: 'top/l', type: 'link', linkname: 'top/../x.tar.gz' }],
    'leads outside',
  ],
  [
    'a top folder that is a link',
    [{ name: 'top', type: 'symlink', linkname: '..' }],
    'outside any folder',
  ],
  ['two top folders', [{ name: 'top/a' }, { name: 'other/a' }], 'more than one top folder'],
  ['a pipe', [{ name: 'top/p', type: 'fifo' }], 'a device or a pipe'],
])('an archive with %s is refused', async (_what, entries, message) => {
  const project = plainProject({ 'x.tar.gz': gzipSync(await tarOf(entries)), 'target/.keep': '' });
  await expect(unpackArchive(project.path('x.tar.gz'), project.path('target'))).rejects.toThrow(
    message,
  );
  expect(readdirSync(project.root).sort()).toEqual(['target', 'x.tar.gz']);
});

test('an archive is refused wherever it was cut off', async () => {
  const project = plainProject({ 'task/a': randomBytes(100_000), 'task/b': Buffer.alloc(2048) });
  const whole = readFileSync((await save(project)).path);
  const tar = gunzipSync(whole);
  const cuts = [
    ...[0, 5, 300, 50_000, -9, -1].map((end) => whole.subarray(0, end)),
    // Whole as gzip, but not as tar: inside a file, and just after the last.
    ...[50_000, -1024].map((end) => gzipSync(tar.subarray(0, end))),
  ];
  for (const cut of cuts) {
    project.write({ 'cut.tar.gz': cut });
    await expect(unpackArchive(project.path('cut.tar.gz'), tempFolder())).rejects.toThrow(
      'is cut off or damaged',
    );
  }
});

test('sizes past the limit are refused before they are written', async () => {
  const project = plainProject({ 'task/a': Buffer.alloc(5000) });
  const target = tempFolder();
  await expect(
    unpackArchive((await save(project)).path, target, { maxBytes: 4096 }),
  ).rejects.toThrow('limit of 4 KiB');
  expect(readdirSync(target)).toEqual([]);
});

test('a tarball that is not an archive of ours says so', async () => {
  const project = plainProject({ 'x.tar.gz': gzipSync(await tarOf([{ name: 'top/a' }])) });
  await expect(readArchive(project.path('x.tar.gz'))).rejects.toThrow('has no .archived.json');
});
