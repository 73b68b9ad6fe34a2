import { plainProject } from '@ci/testkit';
import { expect, test } from 'vitest';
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
