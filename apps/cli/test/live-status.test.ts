import { stripVTControlCharacters } from 'node:util';
import type { RunEvent } from '@ci/schema';
import { newRunState } from '@ci/status/internal';
import { expect, onTestFinished, test, vi } from 'vitest';
import { examineNode } from '../src/doctor/examine.js';
import { drawLanes } from '../src/output/lanes.js';
import { chooseColors } from '../src/output/print.js';
import { withLiveStatus } from '../src/watch/live-status.js';

/** Gives a function that shows events, lets time pass, and gives the frame with its spinners stilled. */
function watch(run: object) {
  vi.useFakeTimers({ now: 0 });
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  const view = withLiveStatus(() => [], chooseColors(false));
  onTestFinished(() => {
    view.close?.();
    vi.useRealTimers();
    write.mockRestore();
  });
  return (ms: number, ...events: object[]) => {
    for (const event of events) view.show(event as RunEvent, { ...newRunState(), ...run });
    vi.advanceTimersByTime(ms);
    vi.advanceTimersByTime(100);
    return stripVTControlCharacters(String(write.mock.lastCall?.[0])).replace(/[⠀-⣿]/g, '*');
  };
}

const phase = (id: number, status: string, dependsOn: string[] = []) => ({
  id: String(id),
  label: `Phase ${id}`,
  title: 'Work',
  status,
  dependsOn,
});
const PLAN = { source: { kind: 'plan' } };

test('the live status shows iteration, progress, the tool in use, time and cost', () => {
  const frameAfter = watch({
    costUsd: 1.5,
    start: { source: { kind: 'goal' }, maxIterations: 50 },
    steps: [{ id: 'goal', attempts: 1, stage: 'agent', progress: { completed: 1, total: 4 } }],
  });
  expect(
    frameAfter(65_000, { type: 'activity', step: 'goal', kind: 'tool', text: 'Bash npm\ntest' }),
  ).toBe('* Iteration 2/50  ████░░░░░░░░░░░░ 1/4  1m 5s  $1.50 est.\n  Bash npm test\n');

  const decision = { kind: 'wait', until: new Date(76_000).toISOString() };
  expect(frameAfter(1000, { type: 'attempt.finished', step: 'goal', decision })).toContain(
    'Trying again in 10s',
  );
});

test('for a plan it shows every phase, and what each running one is doing', () => {
  const steps = [
    phase(1, 'completed'),
    phase(2, 'running'),
    phase(3, 'running'),
    phase(4, 'pending', ['1', '2', '3']),
  ];
  const frame = watch({ start: PLAN, steps })(
    3000,
    { type: 'activity', step: '2', kind: 'tool', text: 'Edit a.js' },
    { type: 'check.started', step: '3', command: 'npm test' },
  );
  expect(frame.split('\n')).toEqual([
    '* 1/4 phases  ████░░░░░░░░░░░░  3s  $0.00 est.',
    '  ✓ Phase 1: Work  done',
    '  * Phase 2: Work  Edit a.js',
    '  * Phase 3: Work  Checking: npm test',
    '  · Phase 4: Work  waits for 2, 3',
    '',
  ]);
});

test('a plan that is taller than the terminal keeps its running phases in view', () => {
  const steps = Array.from({ length: 200 }, (_, id) =>
    phase(id, id === 199 ? 'running' : id < 50 ? 'completed' : 'pending'),
  );
  const frame = watch({ start: PLAN, steps })(0, { type: 'attempt.started', step: '199' });
  expect(frame).toMatch(/Phase 199: Work +The agent is working\n {2}and 50 completed, \d+ pending/);
  expect(frame.split('\n').length).toBeLessThan(24);
});

test('a graph is drawn in lanes', () => {
  const graph = { 1: '', 2: '1', 3: '1', 4: '1', 5: '234', 6: '' };
  const nodes = Object.entries(graph).map(([id, after]) => ({ id, dependsOn: after.split('') }));
  expect(drawLanes(nodes).map(({ head }) => head)).toEqual([
    '○    ',
    '├─●  ',
    '├─│─●',
    '● │ │',
    '●─┴─╯',
    '○    ',
  ]);
});

test('doctor compares Node versions as numbers', () => {
  expect(['20.9.0', '20.19.0', '100.0.0'].map((version) => examineNode(version).status)).toEqual([
    'fail',
    'ok',
    'ok',
  ]);
});
