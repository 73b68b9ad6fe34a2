import { stripVTControlCharacters } from 'node:util';
import type { RunEvent } from '@ci/schema';
import { newRunState, type RunState } from '@ci/status';
import { expect, onTestFinished, test, vi } from 'vitest';
import { examineNode } from '../src/doctor/examine.js';
import { chooseColors } from '../src/output/print.js';
import { withLiveStatus } from '../src/watch/live-status.js';

test('the live status shows iteration, progress, the tool in use, time and cost', () => {
  vi.useFakeTimers({ now: 0 });
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  onTestFinished(() => {
    vi.useRealTimers();
    write.mockRestore();
  });
  const view = withLiveStatus(() => [], chooseColors(false));
  const state = { ...newRunState(), costUsd: 1.5, start: { maxIterations: 50 } } as RunState;
  const frameAfter = (ms: number, ...events: object[]) => {
    for (const event of events) view.show(event as RunEvent, state);
    vi.advanceTimersByTime(ms);
    return stripVTControlCharacters(String(write.mock.lastCall?.[0])).slice(2);
  };

  expect(
    frameAfter(
      65_000,
      { type: 'agent.finished', claim: { progress: { completed: 1, total: 4 } } },
      { type: 'attempt.started', attempt: 2 },
      { type: 'activity', kind: 'tool', text: 'Bash npm\ntest' },
    ),
  ).toBe('Iteration 2/50  ████░░░░░░░░░░░░ 1/4  1m 5s  $1.50 est.\n  Bash npm test\n');

  const decision = { kind: 'wait', until: new Date(76_000).toISOString() };
  expect(frameAfter(1000, { type: 'attempt.finished', decision })).toContain('Trying again in 10s');
  view.close?.();
});

test('doctor compares Node versions as numbers', () => {
  expect(['20.9.0', '20.19.0', '100.0.0'].map((version) => examineNode(version).status)).toEqual([
    'fail',
    'ok',
    'ok',
  ]);
});
