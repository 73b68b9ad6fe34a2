import { mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode, IterateError } from '@ci/schema';
import { processStartTime } from './platform.js';
import { scratchPathBeside } from './write-atomic.js';

// A lock is a folder with one file, named after its holder. Renaming a folder succeeds only onto
// nothing or an empty folder, and a dead holder is removed by its own name. So two processes
// that find the same stale lock cannot both take it, and no timer has to guess who is alive.

/** A lock that this process holds. */
export interface Lock {
  release(): void;
}

const WAIT_TIMEOUT_MS = 30_000;

/** Takes the lock, or gives the pid of the live process that holds it. */
export function tryLock(path: string): Lock | { heldBy: number } {
  const holder = `${process.pid}.${processStartTime(process.pid)}`;
  for (;;) {
    if (tryCreateLock(path, holder)) return { release: () => release(path, holder) };
    const holders = readHolders(path);
    const alive = holders.find(isAlive);
    if (alive) return { heldBy: Number.parseInt(alive, 10) };
    for (const dead of holders) rmSync(join(path, dead), { force: true, recursive: true });
  }
}

/** The pid of the live process that holds the lock, if there is one. */
export function lockHolder(path: string): number | undefined {
  const alive = readHolders(path).find(isAlive);
  return alive ? Number.parseInt(alive, 10) : undefined;
}

/** Waits for the lock, and holds it while `work` runs. Use it only for short, synchronous work. */
export async function withLock<Result>(path: string, work: () => Result): Promise<Result> {
  const deadline = Date.now() + WAIT_TIMEOUT_MS;
  let lock = tryLock(path);
  while ('heldBy' in lock) {
    if (Date.now() > deadline) {
      throw new IterateError('LOCKED', `Process ${lock.heldBy} does not let go of ${path}`, {
        hint: 'If that process is suspended, resume it or end it.',
      });
    }
    await new Promise((resolve) => setTimeout(resolve, 1 + Math.random() * 10));
    lock = tryLock(path);
  }
  try {
    return work();
  } finally {
    lock.release();
  }
}

function tryCreateLock(path: string, holder: string): boolean {
  const draft = scratchPathBeside(path);
  mkdirSync(draft);
  try {
    writeFileSync(join(draft, holder), '');
    renameSync(draft, path);
    return true;
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    if (errorCode(error) === 'ENOTEMPTY' || errorCode(error) === 'EEXIST') return false;
    throw error;
  }
}

function release(path: string, holder: string): void {
  rmSync(join(path, holder), { force: true });
  try {
    rmdirSync(path);
  } catch {
    // Another process has already taken the lock.
  }
}

function readHolders(path: string): string[] {
  try {
    return readdirSync(path);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return [];
    throw error;
  }
}

function isAlive(holder: string): boolean {
  const [, pid, startTime] = /^(\d+)\.(\w+)$/.exec(holder) ?? [];
  return pid !== undefined && processStartTime(Number(pid)) === startTime;
}
