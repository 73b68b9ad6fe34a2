import { chmodSync, lstatSync, mkdirSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { plainProject } from '@ci/testkit';
import { expect, test } from 'vitest';
import { type Lock, lockHolder, tryLock, withLock, writeAtomic } from '../src/index.js';

test('an atomic write follows a link and keeps the mode', () => {
  const project = plainProject({ real: 'old' });
  chmodSync(project.path('real'), 0o640);
  symlinkSync('real', project.path('link'));
  writeAtomic(project.path('link'), 'new');
  expect(project.read('real')).toBe('new');
  expect(lstatSync(project.path('link')).isSymbolicLink()).toBe(true);
  expect(statSync(project.path('real')).mode & 0o777).toBe(0o640);
});

test('a write that fails leaves nothing behind', () => {
  const project = plainProject();
  mkdirSync(project.path('folder'));
  expect(() => writeAtomic(project.path('folder'), 'x')).toThrow('EISDIR');
  expect(readdirSync(project.root)).toEqual(['folder']);
});

test('a lock is refused while held, names its holder, and survives the refusal', () => {
  const project = plainProject();
  const path = project.path('lock');
  const lock = tryLock(path) as Lock;
  expect(tryLock(path)).toEqual({ heldBy: process.pid });
  expect(lockHolder(path)).toBe(process.pid);
  lock.release();
  expect(lockHolder(path)).toBeUndefined();
  expect(readdirSync(project.root)).toEqual([]);
});

test('a stale lock clears itself, even when its pid now belongs to another process', () => {
  const project = plainProject({ [`lock/${process.pid}.1`]: '' });
  expect(tryLock(project.path('lock'))).toHaveProperty('release');
});

test('withLock waits its turn', async () => {
  const path = plainProject().path('lock');
  const order: string[] = [];
  const lock = tryLock(path) as Lock;
  const waiting = withLock(path, () => order.push('second'));
  order.push('first');
  lock.release();
  await waiting;
  expect(order).toEqual(['first', 'second']);
});
