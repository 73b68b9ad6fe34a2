import { plainProject } from '@ci/testkit';
import { expect, test } from 'vitest';
import { claimWarnings, readStatusFile, remainingCount } from '../src/index.js';

const read = (text: string) => readStatusFile(plainProject({ s: text }).path('s'));

test('a claim may have a BOM, nulls and unknown keys, and lack its time', () => {
  expect(read('\ufeff{"complete": true, "blockers": null, "notes": "x"}')).toEqual({
    claim: { complete: true, notes: 'x' },
  });
});

test.each([
  ['{"complete": tr', 'not valid JSON'],
  ['{"complete": "true"}', 'complete: expected boolean'],
  ['{"summary": "done"}', 'complete: expected boolean'],
  ['true', 'expected object'],
])('%s is no claim', (text, problem) => {
  expect(read(text)).toEqual({ problem: expect.stringContaining(problem) });
});

test('what remains needs a total, and odd progress is pointed out', () => {
  const claim = (completed: number, total?: number) => ({
    complete: true,
    progress: { completed, total },
  });
  expect([claim(2, 5), claim(7, 5), claim(2), undefined].map(remainingCount)).toEqual([
    3,
    0,
    null,
    null,
  ]);
  expect([claim(2, 5), claim(7, 5), claim(5, 5)].flatMap(claimWarnings)).toEqual([
    'Marked complete at 2/5',
    'Progress is past its total: 7/5',
  ]);
});
