import { setImmediate as tick } from 'node:timers/promises';
import { findCycle, inRounds } from '@ci/backlog/internal';
import type { Outcome } from '@ci/schema';
import { expect, test } from 'vitest';
import { schedule } from '../src/engine/schedule.js';

const nodes = (graph: Record<string, string[]>) =>
  Object.entries(graph).map(([id, dependsOn]) => ({ id, dependsOn }));

/** The ids as their steps start. */
async function play(graph: Record<string, string[]>, outcomes: Record<string, Outcome> = {}) {
  const ended = await schedule(nodes(graph), { atOnce: 1 }, async ({ id }, turn) => {
    if (outcomes[id] === 'interrupted') turn.endRun();
    return { outcome: outcomes[id] ?? 'completed', reason: id };
  });
  return [...ended.keys()].map(({ id }) => id).join('');
}

test('a step runs after all that it depends on', async () => {
  expect(await play({ a: ['b', 'c'], b: ['c'], c: [] })).toBe('cba');
});

test('a step that ends badly holds back its dependents only', async () => {
  expect(await play({ a: [], b: ['a'], c: [], d: [] }, { a: 'stalled', c: 'blocked' })).toBe('acd');
});

test('once a step has ended the run, nothing more starts', async () => {
  expect(await play({ a: [], b: [] }, { a: 'interrupted' })).toBe('a');
});

test('a cycle is found, without the steps that only wait for it', () => {
  const cycle = findCycle(nodes({ a: [], d: ['b'], b: ['c'], c: ['b'] }));
  expect(cycle.map(({ id }) => id)).toEqual(['b', 'c']);
});

test('side by side, the step with the longest chain behind it goes first', () => {
  const rounds = inRounds(nodes({ a: [], b: [], c: [], d: ['c'], e: ['d'] }), 2);
  expect(rounds.map((round) => round.map(({ id }) => id).join(''))).toEqual(['ca', 'db', 'e']);
});

test('in random graphs no step starts early, and none waits while a slot is free', async () => {
  let seed = 5;
  const random = (below: number) => {
    seed = (seed * 48271) % 2147483647;
    return seed % below;
  };
  for (let round = 0; round < 50; round++) {
    const ids = Array.from({ length: 1 + random(12) }, (_, index) => String(index));
    const steps = ids.map((id, at) => ({
      id,
      dependsOn: ids.slice(0, at).filter(() => !random(4)),
    }));
    const atOnce = 1 + random(4);
    const [running, done] = [new Set<string>(), new Set<string>()];
    const isReady = ({ dependsOn }: (typeof steps)[number]) =>
      dependsOn.every((id) => done.has(id));

    await schedule(steps, { atOnce }, async (step) => {
      expect(isReady(step)).toBe(true);
      running.add(step.id);
      for (let ticks = 1 + random(5); ticks > 0; ticks--) await tick();
      const startable = steps.filter((it) => isReady(it) && !done.has(it.id));
      expect(running.size).toBe(Math.min(atOnce, startable.length));
      running.delete(step.id);
      done.add(step.id);
      return { outcome: 'completed', reason: '' };
    });
    expect(done.size).toBe(ids.length);
  }
});
