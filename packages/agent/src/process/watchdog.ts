import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { endMarkedProcesses } from './end-tree.js';

/** A separate process that ends all marked processes if this process is killed or frozen. */
export interface Watchdog {
  /** Resets the watchdog, which must be fed again within the given time. */
  feed(withinMs: number): void;
  close(): void;
}

/**
 * Starts the watchdog. `args` are Node's arguments for a program that calls {@link
 * guardMarkedProcesses}.
 */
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

/**
 * The watchdog's main loop. The first line of input is the mark, and each later line is the number
 * of milliseconds within which the next must arrive.
 */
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
