import type { Outcome } from '@ci/schema';
import { expect, test } from 'vitest';
import { schedule } from '../src/engine/schedule.js';

async function play(graph: Record<string, string[]>, outcomes: Record<string, Outcome> = {}) {
  const order: string[] = [];
  const steps = Object.entries(graph).map(([id, dependsOn]) => ({ id, dependsOn }));
  const { outcome } = await schedule(steps, async ({ id }) => {
    order.push(id);
    return { outcome: outcomes[id] ?? 'completed', reason: id };
  });
  return `${order.join('')} ${outcome}`;
}

test('a step runs after all that it depends on', async () => {
  expect(await play({ a: ['b', 'c'], b: ['c'], c: [] })).toBe('cba completed');
});

test('a step that ends badly holds back its dependents only, and the worst outcome wins', async () => {
  expect(await play({ a: [], b: ['a'], c: [], d: [] }, { a: 'stalled', c: 'blocked' })).toBe(
    'acd blocked',
  );
});

test('an interrupt starts nothing more', async () => {
  expect(await play({ a: [], b: [] }, { a: 'interrupted' })).toBe('a interrupted');
});

test('steps that can never start are an error, not a completion', async () => {
  expect(await play({ a: [], b: ['c'], c: ['b'] })).toBe('a error');
  expect(await play({})).toBe(' error');
});
