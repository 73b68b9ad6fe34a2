import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { endMarkedProcesses } from './end-tree.js';

/** A process beside this one, which ends all that has a mark if this one is killed or frozen. */
export interface Watchdog {
  /** Promises the next sign of life within that time. */
  feed(withinMs: number): void;
  close(): void;
}

/** `args` are Node's, for a program that calls {@link guardMarkedProcesses}. */
export function startWatchdog(args: string[], mark: string, env: NodeJS.ProcessEnv): Watchdog {
  const child = spawn(process.execPath, args, {
    cwd: '/',
    env: { PATH: env.PATH },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  child.on('error', () => undefined).stdin.on('error', () => undefined);
  child.unref();
  child.stdin.write(`${mark}\n`);
  return {
    feed: (withinMs) => void child.stdin.write(`${withinMs}\n`),
    close: () => void child.stdin.end(),
  };
}

/** The whole life of the watchdog. Its first line is the mark, and each later one the time until the next. */
export async function guardMarkedProcesses(input: Readable): Promise<void> {
  let mark = '';
  let timer: NodeJS.Timeout | undefined;
  for await (const line of createInterface({ input })) {
    clearTimeout(timer);
    if (mark)
      timer = setTimeout(() => void endMarkedProcesses(mark), Math.min(Number(line), 2 ** 31 - 1));
    mark ||= line;
  }
  clearTimeout(timer);
  if (mark) await endMarkedProcesses(mark);
}
