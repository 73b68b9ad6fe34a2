// Node takes two to four times as long to start git as a shell does, because the system must first
// copy Node's memory map. So commands go to shells that stay for a moment after their last one.
import { type ChildProcessByStdio, type StdioOptions, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import { shellJoin } from '@ci/schema';

export interface ShellCommand {
  /** It runs in a subshell, so nothing that it changes lasts. */
  script: string;
  input?: Buffer;
  onOutput: (chunk: Buffer) => void;
  /** Kills the script, and all that it has started. */
  signal?: AbortSignal;
}

export interface ShellResult {
  /** Undefined if the shell was killed. */
  code?: number;
  stderr: string;
}

type ShellProcess = ChildProcessByStdio<Socket, Socket, null>;

const IDLE_MS = 2000;
/** Bash reads its commands a byte at a time, so a longer input goes to a new shell through a pipe. */
const MOST_INLINE_BYTES = 8192;

/** The idle shells, each with its environment as JSON. */
const idle = new Map<Shell, string>();

/** Returns a function that runs commands in that environment, any number at once. */
export function shellsWith(env: NodeJS.ProcessEnv): (it: ShellCommand) => Promise<ShellResult> {
  const key = JSON.stringify(env);
  return async (command) => {
    const { input } = command;
    if (input && input.length > MOST_INLINE_BYTES) return runWithPipe(env, command, input);
    const shell = [...idle].findLast(([, its]) => its === key)?.[0] ?? new Shell(env);
    idle.delete(shell);
    const result = await shell.run(command);
    if (shell.isOpen) idle.set(shell, key);
    return result;
  };
}

async function runWithPipe(
  env: NodeJS.ProcessEnv,
  { script, ...rest }: ShellCommand,
  input: Buffer,
): Promise<ShellResult> {
  const shell = new Shell(env, input);
  try {
    return await shell.run({ ...rest, script: `exec <&4 4<&-\n${script}`, input: undefined });
  } finally {
    shell.close();
  }
}

/** A shell that runs one command at a time, and ends when it has been idle or this process exits. */
class Shell {
  isOpen = true;
  readonly #child: ShellProcess;
  /** Follows a command's output. After it come the exit code, a space, the stderr and a NUL. */
  readonly #marker = randomUUID();
  #timer: NodeJS.Timeout | undefined;

  /** The shell can read `piped` from its descriptor 4. */
  constructor(env: NodeJS.ProcessEnv, piped?: Buffer) {
    // Detached, so that Ctrl+C cannot cut short the checkpoint that saves the work.
    const options = { cwd: '/', env, detached: true };
    const stdio: StdioOptions = ['pipe', 'pipe', 'ignore', 'ignore', piped ? 'pipe' : 'ignore'];
    this.#child = spawn('/bin/sh', { ...options, stdio }) as ShellProcess;
    (this.#child.stdio[4] as Socket | null)?.on('error', () => undefined).end(piped ?? '');
    this.#child.on('error', () => this.close()).on('exit', () => this.close());
    // Bash takes its options from the environment.
    this.#child.stdin.on('error', () => undefined).write('set +eux\n');
  }

  async run({ script, input, onOutput, signal }: ShellCommand): Promise<ShellResult> {
    clearTimeout(this.#timer);
    this.#holdProcess('ref');
    const kill = (): void => {
      try {
        if (this.isOpen && this.#child.pid) process.kill(-this.#child.pid, 'SIGKILL');
      } catch {
        // The shell has just died.
      }
      this.close();
    };
    signal?.addEventListener('abort', kill);
    const feed = input ? `printf %b '${escapeBytes(input)}' 2>/dev/null | ` : '';
    const subshell = `exec 2>&1 >&3 3>&- </dev/null; ${feed}eval ${shellJoin([script])}`;
    // The braces keep the shell from running half of a command, if this process dies as it writes.
    const line = `{ _stderr=$(${subshell}); printf '${this.#marker}%s %s\\000' $? "$_stderr"; } 3>&1\n`;
    if (signal?.aborted) kill();
    else this.#child.stdin.write(line);
    try {
      return await this.#read(onOutput);
    } finally {
      signal?.removeEventListener('abort', kill);
      this.#holdProcess('unref');
      this.#timer = setTimeout(() => this.close(), IDLE_MS).unref();
    }
  }

  #read(onOutput: ShellCommand['onOutput']): Promise<ShellResult> {
    const [child, marker] = [this.#child, this.#marker];
    return new Promise((resolve, reject) => {
      let held = Buffer.alloc(0);
      const onData = (chunk: Buffer): void => {
        held = Buffer.concat([held, chunk]);
        const at = held.indexOf(marker);
        // The marker may be split between two chunks.
        const end = at < 0 ? Math.max(0, held.length - marker.length) : at;
        if (end > 0) onOutput(held.subarray(0, end));
        held = held.subarray(end);
        if (at < 0 || held.at(-1) !== 0) return;
        const [code, stderr = ''] = held.subarray(marker.length, -1).toString().split(/ (.*)/s);
        child.off('close', onClose).off('error', reject).stdout.off('data', onData);
        resolve({ code: Number(code), stderr });
      };
      const onClose = (): void => resolve({ stderr: '' });
      child.on('close', onClose).on('error', reject).stdout.on('data', onData);
    });
  }

  /** An idle shell must not keep Node from exiting. */
  #holdProcess(method: 'ref' | 'unref'): void {
    const { stdin, stdout } = this.#child;
    for (const handle of [this.#child, stdin, stdout]) handle[method]();
  }

  close(): void {
    this.isOpen = false;
    idle.delete(this);
    this.#child.stdin.end();
  }
}

/** Writes any bytes as a quoted argument of `printf %b`. */
function escapeBytes(bytes: Buffer): string {
  return bytes
    .toString('latin1')
    .replace(/[^\n -~]|['\\]/g, (it) => `\\0${it.charCodeAt(0).toString(8).padStart(3, '0')}`);
}
