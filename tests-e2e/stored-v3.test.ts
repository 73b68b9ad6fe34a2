import { expect, test } from 'vitest';
import { cli, cliJson } from './cli.js';
import { unpackStored } from './unpack-stored.js';

// Version 0.7.0 stored a number that is short of its target, and a plan whose feedback step is blocked and answered.

const claim = { complete: true };
const stored = () => unpackStored('v3/number-and-feedback.tar.gz');

test('what format 3 stored is listed and reported', async () => {
  const project = stored();
  expect(await cliJson(project, 'list')).toMatchObject([
    [
      { name: 'plan', outcome: 'blocked' },
      { name: 'small', outcome: 'limit' },
    ],
  ]);
  await cli(project, 'report', 'small', '--out', '../report.html');
  expect(project.read('../report.html')).toContain('Inlined a helper');
});

test('a number of format 3 keeps its gain and its ideas, and goes on to its target', async () => {
  const project = stored();
  project.script({ work: [{ write: { size: '40\n' }, claim }] });
  expect((await cliJson(project, 'resume', 'small', '-m', '3')).at(-1)).toMatchObject({
    outcome: 'completed',
    metric: { first: 100, best: 40, tried: 3, kept: 2 },
  });
  expect(project.calls('work')[0]?.prompt).toMatch(/Dropped a table[^]*Inlined a helper/);
});

test('a plan of format 3 keeps its reading, its feedback, its answer and its unfinished work', async () => {
  const project = stored();
  project.script({ work: [{ sh: 'echo whole >> README.md', claim }] });
  expect((await cliJson(project, 'resume', 'plan')).at(-1)).toMatchObject({ outcome: 'completed' });
  expect(project.calls('work')).toMatchObject([
    { step: 'feedback-1', prompt: expect.stringContaining('Say whole.') },
  ]);
  expect(project.git('show', 'claude-iterate/plan:README.md')).toBe('half\nwhole');
});
