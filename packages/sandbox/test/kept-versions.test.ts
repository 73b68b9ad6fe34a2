import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { plainProject } from '@ci/testkit';
import { expect, test } from 'vitest';
import { keepVersions } from '../src/folders/kept-versions.js';

test('a version is never kept through a link that was kept earlier', () => {
  const project = plainProject({ 'other/f': 'mine', 'copy/keep': '' });
  const keep = (path: string) =>
    keepVersions(project.path('kept'), [
      { path, source: project.path(path), copy: project.path(`copy/${path}`) },
    ]);
  symlinkSync(project.path('other'), project.path('out'));
  keep('out');

  rmSync(project.path('out'));
  project.write({ 'out/f': 'old', 'copy/out/f': 'new' });
  keep('out/f');

  expect(project.read('other/f')).toBe('mine');
  const versions = ['before', 'after'].map((side) =>
    readFileSync(project.path(`kept/node_modules/${side}/out/f`), 'utf8'),
  );
  expect(versions).toEqual(['old', 'new']);
});
