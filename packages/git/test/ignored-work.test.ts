import { plainProject } from '@ci/testkit';
import { expect, test } from 'vitest';
import { stampIgnoredFiles } from '../src/ignored-changes.js';
import { keepIgnoredWork } from '../src/ignored-work.js';

test('ignored work that is too large to copy is named as having no copy', () => {
  const project = plainProject({ small: 'x', large: 'x'.repeat(2 ** 20 + 1) });
  expect(keepIgnoredWork(project.root, ['small', 'large'], project.path('kept'))).toEqual({
    paths: ['small', 'large'],
    caveat: expect.stringContaining('there is none of large.'),
  });
  expect([project.exists('kept/small.ignored'), project.exists('kept/large.ignored')]).toEqual([
    true,
    false,
  ]);
});

test("a large folder's stamp changes with a file, and not with a cache", () => {
  const files = Array.from({ length: 5000 }, (_, at) => [`node_modules/a b/${at}`, '']);
  const project = plainProject(Object.fromEntries(files));
  const stamp = () => [...stampIgnoredFiles(project.root, [project.path('node_modules')])];
  const first = stamp();
  project.write({ 'node_modules/.cache/a': '', 'node_modules/a.pyc': '' });
  expect([first.length, stamp()]).toEqual([1, first]);
  project.write({ 'node_modules/a b/4999': 'x' });
  expect(stamp()).not.toEqual(first);
});
