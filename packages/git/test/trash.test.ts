import { readdirSync, utimesSync } from 'node:fs';
import { plainProject } from '@ci/testkit';
import { expect, test, vi } from 'vitest';
import { Trash } from '../src/internal.js';

test('a sweep deletes what an earlier removal left, and nothing else', async () => {
  const project = plainProject();
  project.write({ 'bin/.trash-old/f': '', 'bin/.trash-new/f': '', 'bin/old/f': '' });
  for (const name of ['.trash-old', 'old']) utimesSync(project.path(`bin/${name}`), 0, 0);
  new Trash().sweep(project.path('bin'));
  await vi.waitFor(
    () => expect(readdirSync(project.path('bin'))).toEqual(['.trash-new', 'old']),
    10_000,
  );
});
