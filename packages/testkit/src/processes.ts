import { spawnSync } from 'node:child_process';
import { vi } from 'vitest';

/** Whether the process exists, and is more than a zombie. */
export function isAlive(pid: number): boolean {
  const { stdout } = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' });
  return /^\s*[^Z\s]/.test(stdout);
}

/** Resolves with the first truthy value that `probe` gives. */
export function until<Value>(probe: () => Value): Promise<NonNullable<Value>> {
  return vi.waitUntil(probe, { timeout: 30_000, interval: 20 }) as Promise<NonNullable<Value>>;
}
