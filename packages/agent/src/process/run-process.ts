import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { markingWords } from '@ci/files/internal';
import { toIterateError } from '@ci/schema';
import { endTree, markVariable, newCommandMark } from './end-tree.js';
import { findExecutable } from './find-executable.js';

/** A program that runs another program inside it, such as bubblewrap. */
export interface Wrapper {
  /** The wrapper's command and arguments. The wrapped program's command line is appended to them. */
  words: string[];
  /** How many of the wrapper's processes are above the wrapped program. */
  depth: number;
}

export interface ProcessRequest {
  wrapper?: Wrapper;
  command: string;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  input?: string | Readable;
  mark: string;
  timeoutMs: number;
  /** How long the program may print nothing to stdout. */
  idleTimeoutMs?: number;
  /** Whether the program currently has a reason to be silent, which suspends the idle timeout. */
  mayBeSilent?: () => boolean;
  /**
   * Whether the program gets SIGTERM if this process is killed. Otherwise it runs on until the next
   * start ends it.
   */
  endsWithParent?: boolean;
  signal: AbortSignal;
  /** If given, a program that must be ended gets SIGINT first, and this is called just before. */
  onInterrupt?: () => void;
  onOutput(chunk: Buffer, stream: 'stdout' | 'stderr'): void;
}

/** How a process ended. When there are several reasons, the first one wins. */
export type Exit =
  | { cause: 'exited'; code: number | null; signal: NodeJS.Signals | null }
  | { cause: 'unstartable'; error: Error }
  | { cause: 'timeout' | 'idle' | 'aborted' };

/** How long output may still trickle in once the tree has ended. */
const DRAIN_MS = 1000;

/** A timer set further off than this fires at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Runs a program, and resolves once it and all that it started have ended. */
export async function runProcess(request: ProcessRequest): Promise<Exit> {
  if (request.signal.aborted) return { cause: 'aborted' };
  const mark = newCommandMark(request.mark);
  const { words = [], depth = 0 } = request.wrapper ?? {};
  const line = [...words, request.command, ...request.args];
  // A program that is not there is started bare, so that the error is about that program.
  const marking = findExecutable(line[0] ?? '', request) ? markingWords(mark) : undefined;
  const [command = '', ...args] = [...(marking?.words ?? []), ...line];
  const env = { ...request.env, [markVariable(request.mark)]: mark.value };
  // In its own session the program has no terminal to prompt on, and Ctrl+C reaches only us.
  const options = { cwd: request.cwd, env, detached: true };
  let child: ChildProcessWithoutNullStreams;
  try {
    child = spawn(command, args, options);
  } catch (error) {
    // `spawn` throws some failures instead of emitting them, such as when the program's file is
    // still being written.
    return { cause: 'unstartable', error: toIterateError(error) };
  }
  const dismissGuard =
    request.endsWithParent && child.pid ? guardAgainstOrphan(child.pid) : undefined;
  const closed = once(child, 'close').catch(() => undefined);
  child.stdout.on('data', (chunk: Buffer) => request.onOutput(chunk, 'stdout'));
  child.stderr.on('data', (chunk: Buffer) => request.onOutput(chunk, 'stderr'));
  // A program may end without reading its input.
  child.stdin.on('error', () => undefined);
  if (typeof request.input === 'object') request.input.pipe(child.stdin);
  else child.stdin.end(request.input);

  const exit = await firstEnding(child, request);
  const interruptFirst = exit.cause !== 'exited' && request.onInterrupt !== undefined;
  if (interruptFirst) request.onInterrupt?.();
  await endTree({ mark, session: child.pid, depth: depth + (marking?.depth ?? 0), interruptFirst });
  dismissGuard?.();
  await Promise.race([closed, sleep(DRAIN_MS, undefined, { ref: false })]);
  for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
  return exit;
}

/** Describes an exit, as in `exit 1` or `killed by SIGKILL`. */
export function describeExit({ code, signal }: Extract<Exit, { cause: 'exited' }>): string {
  return code === null ? `killed by ${signal}` : `exit ${code}`;
}

/**
 * Starts a shell that ends the process group if its input closes before any line arrives, as
 * happens when this process dies. Returns a function that dismisses the shell.
 */
function guardAgainstOrphan(group: number): () => void {
  const script = 'read -r word || kill -s TERM -- "-$0"';
  const guard = spawn('/bin/sh', ['-c', script, String(group)], {
    cwd: '/',
    env: {},
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  guard.on('error', () => undefined).stdin.on('error', () => undefined);
  return () => guard.stdin.end('done\n');
}

function firstEnding(child: ChildProcess, request: ProcessRequest): Promise<Exit> {
  return new Promise((resolve) => {
    const after = (ms: number | undefined, then: () => void): NodeJS.Timeout =>
      setTimeout(then, Math.min(ms ?? MAX_TIMER_MS, MAX_TIMER_MS));
    const overall = after(request.timeoutMs, () => end({ cause: 'timeout' }));
    const idle: NodeJS.Timeout = after(request.idleTimeoutMs, () =>
      request.mayBeSilent?.() ? void idle.refresh() : end({ cause: 'idle' }),
    );
    const onAbort = (): void => end({ cause: 'aborted' });
    const onData = (): void => void idle.refresh();

    function end(exit: Exit): void {
      clearTimeout(overall);
      clearTimeout(idle);
      request.signal.removeEventListener('abort', onAbort);
      child.stdout?.off('data', onData);
      resolve(exit);
    }

    request.signal.addEventListener('abort', onAbort);
    child.stdout?.on('data', onData);
    child.on('error', (error) => end({ cause: 'unstartable', error }));
    child.on('exit', (code, signal) => end({ cause: 'exited', code, signal }));
  });
}
