import { createHash, randomUUID } from 'node:crypto';
import { type ClaudeCodeOptions } from '@ci/agent';
import {
  endMarkedProcesses,
  locateClaudeCode,
  markVariable,
  refuseIfTooOld,
  withUsersSettings,
} from '@ci/agent/internal';
import { IterateError, toIterateError } from '@ci/schema';
import { AFTER_RESTART } from '../policy/prompts.js';
import type { Size, Terminal, TerminalListener } from '../terminal.js';
import { type ClientArguments, readArguments } from './arguments.js';
import { ClientProcess, type Exit } from './client-process.js';
import { type HookSpool, openHookSpool } from './hook-spool.js';
import {
  afterHook,
  forgetSession,
  recoverSession,
  type Session,
  saveSession,
} from './session-file.js';
import { attachTty, MODES_OFF, sizeOf, type Tty } from './tty.js';

/**
 * How to start the client. `args` come first and are passed unchanged, since they may name a script
 * for the command.
 */
export interface PtyOptions extends ClaudeCodeOptions {
  /** The client's arguments, as one would type them after `claude`. */
  clientArgs?: string[];
  /** The first message. */
  prompt?: string;
  /**
   * Identifies the work, for example by a task list's path. An unfinished conversation about other
   * work is not resumed.
   */
  job?: string;
  /** A person's terminal, to connect the client to. Without it, the client is headless. */
  tty?: Tty;
  /** Where the conversation's id is kept, so that the next start can resume one that is unfinished. */
  folder?: string;
}

/** A terminal whose client this process hosts. */
export interface PtyTerminal extends Terminal {
  /** The first message, wherever it was given. */
  readonly prompt: string | undefined;
  /** How the client ended, if it did so by itself. */
  readonly exit: Exit | undefined;
  /**
   * Handles a client that has suspended itself: restores the terminal while `stop` runs, and then
   * wakes the client.
   */
  suspend(stop: () => void): void;
  /** Rings the bell of the person's terminal. */
  ring(): void;
}

const HEADLESS_SIZE: Size = { cols: 120, rows: 40 };

const BELL_PAUSE_MS = 25;
const IMMEDIATE_EXIT_MS = 5000;

/** The prompt is passed as one argument, and Linux allows little more than this in one. */
const MAX_PROMPT_BYTES = 120 * 1024;

/**
 * Hosts Claude Code under node-pty, which is loaded when the terminal opens.
 * @throws IterateError if the client is not found, or would not be interactive.
 */
export function ptyTerminal(options: PtyOptions): PtyTerminal {
  return new PtyHost(options);
}

class PtyHost implements PtyTerminal {
  size: Size;
  exit: Exit | undefined;
  readonly prompt: string | undefined;
  readonly isAttended: boolean;
  readonly keyboard = {
    paste: (text: string): void => this.#client?.write(`\x1b[200~${text}\x1b[201~`),
    pressEnter: (): void => this.#client?.write('\r'),
  };
  readonly #options: PtyOptions;
  readonly #command: string;
  readonly #arguments: ClientArguments;
  #session: Session = { isInTurn: false, mark: randomUUID().replaceAll('-', '') };
  #listener: TerminalListener = async () => undefined;
  #spool: HookSpool | undefined;
  #client: ClientProcess | undefined;
  #restoreTty: (() => void) | undefined;
  /**
   * Whether the client exited immediately, for example over a bad flag, and so left no
   * conversation.
   */
  #exitedImmediately = false;
  #bell: NodeJS.Timeout | undefined;
  #busy: Promise<unknown> = Promise.resolve();

  constructor(options: PtyOptions) {
    this.#options = options;
    this.#command = locateClaudeCode(options);
    this.#arguments = readArguments(options.clientArgs ?? []);
    this.prompt = options.prompt ?? this.#arguments.prompt;
    this.isAttended = options.tty !== undefined;
    this.size = options.tty ? sizeOf(options.tty) : HEADLESS_SIZE;
    if (options.prompt !== undefined && this.#arguments.prompt !== undefined)
      throw new IterateError(
        'INVALID_OPTION',
        `There are two prompts: --prompt, and '${this.#arguments.prompt}'`,
        { hint: 'Give one.' },
      );
    if (Buffer.byteLength(this.prompt ?? '') > MAX_PROMPT_BYTES)
      throw new IterateError('INVALID_OPTION', 'The prompt is over 120 KiB', {
        hint: 'Put it in a file, and name that.',
      });
  }

  async open(listener: TerminalListener): Promise<void> {
    const { folder, args, cwd, job } = this.#options;
    const { flags, conversationFlags } = this.#arguments;
    await refuseIfTooOld({ ...this.#options, command: this.#command }, 'supervise');
    const last = folder === undefined ? undefined : await recoverSession(folder);
    this.#listener = listener;
    this.#spool = openHookSpool(
      (ours) => withUsersSettings([ours], [...args, ...flags], cwd),
      (payload) => {
        this.#updateSession(afterHook(this.#session, payload));
        void listener({ type: 'hook', payload });
      },
    );

    const promptDigest = this.prompt && createHash('sha256').update(this.prompt).digest('hex');
    const isSameJob =
      conversationFlags.length === 0 &&
      (!promptDigest || promptDigest === last?.promptDigest) &&
      (!job || job === (last?.job ?? job));
    this.#session = { ...this.#session, spool: this.#spool.folder, promptDigest, job };
    if (last?.id && isSameJob) {
      void listener({
        type: 'warning',
        message: `The last start did not finish, so its conversation is resumed (${last.id})`,
      });
      void listener({ type: 'restart' });
      this.#session = { ...this.#session, promptDigest: last.promptDigest, job: job ?? last.job };
      await this.#launch({ id: last.id, prompt: last.isInTurn ? AFTER_RESTART : undefined });
    } else await this.#launch({ prompt: this.prompt, conversationFlags });
    this.#attachTty();
  }

  submit(text: string): void {
    this.keyboard.paste(text);
    this.keyboard.pressEnter();
  }

  async flush(): Promise<void> {
    this.#spool?.drain();
  }

  reply(data: string): void {
    if (!this.isAttended) this.#client?.write(data);
  }

  restart({ prompt, isFresh }: { prompt?: string; isFresh?: boolean }): Promise<void> {
    const restarting = this.#endClient({ andLeftovers: true }).then(() => {
      void this.#listener({ type: 'restart' });
      return this.#launch(
        isFresh ? { prompt: this.prompt ?? prompt } : { id: this.#session.id, prompt },
      );
    });
    this.#busy = restarting.catch(() => undefined);
    return restarting;
  }

  suspend(stop: () => void): void {
    this.#restoreTty?.();
    stop();
    this.#attachTty();
    this.#client?.signal('SIGCONT');
  }

  /**
   * The bell waits for a pause in the client's output, since it could otherwise end one of the
   * client's escape sequences.
   */
  ring(): void {
    this.#bell ??= setTimeout(() => {
      this.#bell = undefined;
      this.#options.tty?.output.write('\x07');
    }, BELL_PAUSE_MS).unref();
  }

  async close({ isFinished }: { isFinished: boolean }): Promise<void> {
    const { folder } = this.#options;
    await this.#busy;
    const hadClient = this.#client !== undefined;
    const isLeft = this.exit?.code === 0 && !this.exit.signal;
    // In a person's terminal, the client's leftover processes stay, just as they would without
    // supervision.
    await this.#endClient({ andLeftovers: !this.isAttended });
    this.#restoreTty?.();
    this.#spool?.close();
    if (folder && hadClient && (isFinished || isLeft || this.isAttended || this.#exitedImmediately))
      forgetSession(folder);
  }

  /**
   * Starts the client. If neither `id` nor a flag chooses a conversation, a new one gets its id
   * here, since hooks may be off and never report it.
   */
  async #launch({
    id,
    prompt,
    conversationFlags = [],
  }: {
    id?: string;
    prompt?: string;
    conversationFlags?: string[];
  }): Promise<void> {
    const { args, cwd, env, tty } = this.#options;
    const newId = id || conversationFlags.length > 0 ? undefined : randomUUID();
    const conversation = id
      ? ['--resume', id]
      : newId
        ? ['--session-id', newId]
        : conversationFlags;
    this.#updateSession({ ...this.#session, id: id ?? newId, isInTurn: prompt !== undefined });
    const { CLAUDECODE: _nested, ...inherited } = env;
    // Without colour, a placeholder in the prompt looks like a draft.
    const { NO_COLOR: _noColor, ...colourful } = inherited;
    const client = await ClientProcess.start({
      ...this.size,
      command: this.#command,
      args: [
        ...args,
        ...this.#arguments.flags,
        ...conversation,
        '--settings',
        this.#spool?.settingsFile ?? '',
        ...(prompt ? ['--', prompt] : []),
      ],
      cwd,
      env: {
        ...(tty ? inherited : { ...colourful, TERM: 'xterm-256color' }),
        [markVariable(this.#session.mark)]: '1',
      },
      onOutput: (data) => {
        tty?.output.write(data);
        this.#bell?.refresh();
        return this.#listener({ type: 'output', data });
      },
    });
    [this.#client, this.exit, this.#exitedImmediately] = [client, undefined, false];
    const began = Date.now();
    void client.exited.then((exit) => {
      if (exit.signal) tty?.output.write(MODES_OFF);
      if (this.#client !== client) return;
      this.exit = exit;
      this.#exitedImmediately =
        newId !== undefined && !exit.signal && Date.now() - began < IMMEDIATE_EXIT_MS;
      this.#spool?.drain();
      void this.#listener({ type: 'exit', ...exit });
    });
  }

  async #endClient({ andLeftovers }: { andLeftovers: boolean }): Promise<void> {
    const client = this.#client;
    this.#client = undefined;
    await client?.end();
    if (client && andLeftovers) await endMarkedProcesses(this.#session.mark);
    this.#spool?.drain();
  }

  #attachTty(): void {
    const { tty } = this.#options;
    if (!tty) return;
    const resize = (): void => {
      this.size = sizeOf(tty);
      this.#client?.resize(this.size);
      void this.#listener({ type: 'resize', ...this.size });
    };
    const pass = (data: Buffer): void => {
      void this.#listener({ type: 'keys', data: data.toString('latin1') });
      this.#client?.write(data);
    };
    this.#restoreTty = attachTty(tty, pass, resize);
    resize();
  }

  #updateSession(session: Session): void {
    const { folder } = this.#options;
    const isChanged = session !== this.#session;
    this.#session = session;
    try {
      if (folder && isChanged) saveSession(folder, session);
    } catch (error) {
      void this.#listener({
        type: 'warning',
        message: `The conversation's id cannot be kept: ${toIterateError(error).message}`,
      });
    }
  }
}
