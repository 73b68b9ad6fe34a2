import { statSync } from 'node:fs';
import { plainProject } from '@ci/testkit';
import { expect, test } from 'vitest';
import { openCappedLog } from '../src/engine/capped-log.js';

test('a full log drops detail, keeps its outline, and is private', () => {
  const project = plainProject();
  const log = openCappedLog(project.path('log'), 20);
  for (const text of ['fits', 'x'.repeat(50), 'late']) log.detail(text);
  log.write('outcome');
  log.close();
  expect(project.read('log')).toMatch(/^fits\n\[This log is full.*\]\noutcome\n$/);
  expect(statSync(project.path('log')).mode & 0o777).toBe(0o600);
});
