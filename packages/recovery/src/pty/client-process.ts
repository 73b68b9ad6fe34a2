import { setTimeout as sleep } from 'node:timers/promises';
import { IterateError } from '@ci/schema';
import type { IPty } from 'node-pty';
import type { Size } from '../terminal.js';

export interface Exit {
  code: number;
  signal?: number;
}

export interface Launch extends Size {
  command: string;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** The client is paused while too much of its output is waiting on the promises that this returns. */
  onOutput: (data: Buffer) => Promise<void>;
}

const MAX_WAITING_BYTES = 16 * 1024;
/** The client takes about two seconds to end its tools. */
const GRACE_MS = 4000;

/** The client, in a pseudo-terminal. */
export class ClientProcess {
  readonly exited: Promise<Exit>;
  exit: Exit | undefined;
  readonly #pty: IPty;

  /** @throws IterateError where node-pty cannot load. */
  static async start({ command, args, onOutput, ...options }: Launch): Promise<ClientProcess> {
    const { spawn } = await import('node-pty').catch((cause: unknown) => {
      throw new IterateError(
        'NO_PTY',
        `node-pty cannot load on this machine (${process.platform}-${process.arch})`,
        {
          hint: 'It is built for macOS, and Linux with glibc. "supervise attach" and all other commands work without it.',
          cause,
        },
      );
    });
    return new ClientProcess(
      spawn(command, args, { ...options, name: options.env.TERM, encoding: null }),
      onOutput,
    );
  }

  private constructor(pty: IPty, onOutput: Launch['onOutput']) {
    this.#pty = pty;
    let waiting = 0;
    pty.onData((text) => {
      // With no encoding, node-pty gives bytes, whatever its types say.
      const data = text as unknown as Buffer;
      waiting += data.length;
      if (waiting > MAX_WAITING_BYTES) pty.pause();
      void onOutput(data).then(() => {
        waiting -= data.length;
        if (waiting <= MAX_WAITING_BYTES) pty.resume();
      });
    });
    this.exited = new Promise((resolve) =>
      pty.onExit(({ exitCode, signal }) => {
        this.exit = { code: exitCode, signal: signal || undefined };
        resolve(this.exit);
      }),
    );
  }

  write(data: string | Buffer): void {
    if (!this.exit) this.#pty.write(data);
  }

  resize({ cols, rows }: Size): void {
    try {
      this.#pty.resize(cols, rows);
    } catch {
      // The client has just exited.
    }
  }

  signal(name: NodeJS.Signals): void {
    if (!this.exit) this.#pty.kill(name);
  }

  /** Sends SIGTERM, and SIGKILL after the grace period. */
  async end(): Promise<void> {
    this.signal('SIGTERM');
    this.signal('SIGCONT');
    await Promise.race([this.exited, sleep(GRACE_MS, undefined, { ref: false })]);
    this.signal('SIGKILL');
    await this.exited;
  }
}
