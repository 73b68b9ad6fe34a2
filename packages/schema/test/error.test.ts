import { expect, test, vi } from 'vitest';
import { IterateError, toIterateError } from '../src/index.js';

test('an error of another copy of this package is an IterateError, and of no subclass', async () => {
  vi.resetModules();
  const other = await import('../src/index.js');
  const error = new other.IterateError('BUSY', 'It is busy', { hint: 'Wait.' });
  class BusyError extends IterateError {}

  expect(other.IterateError).not.toBe(IterateError);
  expect([error instanceof IterateError, error instanceof BusyError]).toEqual([true, false]);
  expect(new BusyError('BUSY', '', { hint: '' })).toBeInstanceOf(BusyError);
  expect(toIterateError(error).hint).toBe('Wait.');
});

test("another copy's subclass is known by its name", async () => {
  vi.resetModules();
  const other = await import('../src/index.js');
  const subclassOf = (base: typeof IterateError) => class BusyError extends base {};
  const error = new (subclassOf(other.IterateError))('BUSY', '', { hint: '' });
  expect(error instanceof subclassOf(IterateError)).toBe(true);
});
