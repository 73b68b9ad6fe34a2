import { setTimeout } from 'node:timers/promises';
import { plainProject, until } from '@ci/testkit';
import { expect, test } from 'vitest';
import { readStatusFile, watchStatusFile } from '../src/index.js';
import { claimWarnings, remainingCount } from '../src/internal.js';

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

function watching(options: { debounceMs: number; onlyMeaningful: boolean }) {
  const project = plainProject({ s: '{"complete": false, "summary": "old"}' });
  const told: unknown[] = [];
  const watcher = watchStatusFile(project.path('s'), {
    ...options,
    onChange: ({ summary }) => told.push(summary),
    onError: (error) => told.push(error),
  });
  const claim = (summary: string, lastUpdated = '') =>
    project.write({ s: JSON.stringify({ complete: false, summary, lastUpdated }) });
  return { told, watcher, claim };
}

test('each change of a watched status file is told while it is watched', async () => {
  const { told, watcher, claim } = watching({ debounceMs: 10, onlyMeaningful: true });
  for (const summary of ['a', 'b']) {
    claim(summary);
    await until(() => told.includes(summary));
  }
  await watcher.close();
  expect(told).toEqual(['a', 'b']);
});

test('changes within the debounce are told as one, at the latest on closing', async () => {
  const { told, watcher, claim } = watching({ debounceMs: 60_000, onlyMeaningful: true });
  for (const summary of ['a', 'b']) {
    claim(summary);
    await setTimeout(200);
  }
  await watcher.close();
  expect(told).toEqual(['b']);
});

test.each([
  [true, []],
  [false, ['old']],
])('with onlyMeaningful %s, a new time alone tells %j', async (onlyMeaningful, expected) => {
  const { told, watcher, claim } = watching({ debounceMs: 0, onlyMeaningful });
  claim('old', 'later');
  await watcher.close();
  expect(told).toEqual(expected);
});
