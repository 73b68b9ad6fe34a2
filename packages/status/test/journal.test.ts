import { appendFileSync, rmSync, statSync } from 'node:fs';
import type { JournalEvent } from '@ci/schema';
import type { Untimed } from '@ci/schema/internal';
import { plainProject } from '@ci/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fold, isDone, Journal, newRunState, readRunState } from '../src/internal.js';

const at = (event: Untimed<JournalEvent>): JournalEvent => ({
  ...event,
  time: '2026-01-01T00:00:00.000Z',
});
const where = { step: 'a', attempt: 1 };
const started = at({
  type: 'run.started',
  name: 'n',
  pid: 1,
  mark: 'm',
  log: 'l',
  options: {},
  source: { kind: 'goal' },
  parallel: 1,
  steps: [{ id: 'a', key: 'a', title: 'Ä', dependsOn: [], checks: [], digest: 'd' }],
});
const begun = at({ type: 'attempt.started', ...where, checkpoint: 'c' });
const worked = (costUsd: number | null = 0.1) =>
  at({
    type: 'agent.finished',
    ...where,
    ending: { kind: 'finished' },
    costUsd,
    summary: 'é',
    denials: [],
    files: ['f'],
    fileCount: 1,
    worked: true,
    checkpoint: 'c',
  });
const done = at({ type: 'attempt.finished', ...where, decision: { kind: 'done', reason: 'r' } });
const reset = at({ type: 'run.reset' });

function journalWith(...events: JournalEvent[]) {
  const project = plainProject();
  const path = project.path('events.jsonl');
  const journal = new Journal(path);
  for (const event of events) journal.append(event);
  journal.close();
  return { project, path };
}

test('a journal folds to the same state from its cache, from its file and in memory', () => {
  const event = fc.constantFrom(started, begun, worked(), worked(null), done, reset);
  fc.assert(
    fc.property(fc.array(event, { minLength: 1 }), fc.array(event), (first, later) => {
      const { path } = journalWith(...first);
      const journal = new Journal(path);
      for (const it of later) journal.append(it);
      const expected = [...first, ...later].reduce(fold, newRunState());
      const digests = { agreed: undefined, lastAgreedFiles: undefined };
      expect({ ...readRunState(path), ...digests }).toEqual({ ...expected, ...digests });
      expect(new Journal(path).state).toEqual(expected);
      journal.close();
    }),
    { seed: 2, numRuns: 25 },
  );
});

test('the state stays the same size however many attempts there are', () => {
  const sizeAfter = (count: number) =>
    JSON.stringify(
      [started, ...Array(count).fill([begun, worked()]).flat()].reduce(fold, newRunState()),
    ).length;
  expect(sizeAfter(5000) - sizeAfter(50)).toBeLessThan(10);
});

test('costs add up, unknown ones are counted apart, and a reset forgets both', () => {
  const state = [started, worked(0.1), worked(0.2), worked(null), done].reduce(fold, newRunState());
  expect(state).toMatchObject({ costUsd: 0.3, unpricedCalls: 1 });
  expect(isDone(state)).toBe(true);
  expect(fold(state, reset)).toMatchObject({ costUsd: 0, unpricedCalls: 0, steps: [] });
  expect(isDone(fold(state, reset))).toBe(false);
});

test('a torn last line is dropped, and the next event takes its place', () => {
  const { path } = journalWith(started, worked());
  appendFileSync(path, '{"v":1,"type":"agent.fin');
  expect(readRunState(path)?.costUsd).toBe(0.1);
  const journal = new Journal(path);
  journal.append(worked());
  journal.close();
  expect(new Journal(path).state.costUsd).toBe(0.2);
  expect(statSync(path).mode & 0o777).toBe(0o600);
});

test.each([
  ['garbage\n', 'damaged at line 2: it is not JSON'],
  ['[]\n', 'damaged at line 2: it is not an event'],
  ['{"v":1,"type":"warning","time":"2026-01-01"}\n', 'damaged at line 2: message'],
  ['{"v":4,"type":"future"}\n', 'written by a newer claude-iterate'],
])('the line %j is refused', (line, message) => {
  const { path } = journalWith(started);
  appendFileSync(path, line);
  expect(() => readRunState(path)).toThrow(message);
});

test.each([
  ['appended to', (path: string) => appendFileSync(path, `${JSON.stringify(done)}\n`)],
  ['deleted', (path: string) => rmSync(path)],
])('a journal that is %s behind its writer is put back', (_how, meddle) => {
  const { path } = journalWith(started);
  const journal = new Journal(path);
  journal.append(begun);
  meddle(path);
  journal.append(worked());
  journal.close();
  expect(new Journal(path).state).toEqual([started, begun, worked()].reduce(fold, newRunState()));
});

test('a broken cache is ignored', () => {
  const { project, path } = journalWith(started, worked());
  project.write({ '.fold.json': '{"version": 1, "sta' });
  expect(readRunState(path)?.costUsd).toBe(0.1);
});

test('a count that gives no cost takes back none of what the call has spent', () => {
  const counted = (call: object) => at({ type: 'call.counted', step: 'a', ...call });
  const events = [started, begun, counted({ costUsd: 3 }), counted({ finishedWith: 'Done' })];
  expect(events.reduce(fold, newRunState()).costUsd).toBe(3);
});
