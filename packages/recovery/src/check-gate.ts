import { join } from 'node:path';
import { createTail, describeExit, runProcess } from '@ci/agent/internal';
import { PRIVATE, printable, writeAtomic } from '@ci/files';
import { digestFailure } from '@ci/files/internal';
import { formatDuration, plural, toIterateError } from '@ci/schema';
import type { Happening } from './events.js';
import { type CheckFailure, promptForFailure } from './policy/prompts.js';
import type { Action, Situation } from './policy/situation.js';

/** Shell commands that must pass before supervision completes. */
export interface Checks {
  commands: string[];
  cwd: string;
  /** The time limit of each command. The default is an hour. */
  timeoutMs?: number;
}

interface CheckGateOptions extends Checks {
  env: NodeJS.ProcessEnv;
  folder?: string;
  redactValue: (text: string) => string;
  emit: (happening: Happening) => void;
}

/** One run of the checks. Its result is valid only until the client or the task list changes. */
interface Round {
  moment: string;
  stop: AbortController;
  ended?: Promise<void>;
  result?: 'passed' | CheckFailure;
}

const HOUR_MS = 3_600_000;
const READ_BYTES = 64 * 1024;
/** The cap on failures of any kind, so that an agent whose every try fails in a new way still stops. */
const MAX_FAILURES = 20;

/** Holds back a policy's decision to complete until the checks have passed. */
export class CheckGate {
  readonly #options: CheckGateOptions;
  #round: Round | undefined;
  /** A digest of each failure since the checks last passed. */
  #failures: string[] = [];
  #isVerified = false;

  constructor(options: CheckGateOptions) {
    this.#options = options;
  }

  /** Whether the checks passed for the latest completion. */
  get isVerified(): boolean {
    return this.#isVerified;
  }

  /**
   * Replaces a completing action with what to do instead, until the checks have passed. Any other
   * action is returned unchanged.
   */
  guard(action: Action | undefined, situation: Situation): Action | undefined {
    const { now, safeMs, tasksHeldMs, exit, terminal } = situation;
    if (action?.kind !== 'finish' || action.outcome !== 'completed') return action;
    this.#isVerified = false;
    // A person who has quit the client is not kept waiting for the checks.
    if (exit && terminal.isAttended) return action;

    const moment = `${exit ? 'exited' : now - safeMs} ${now - tasksHeldMs}`;
    if (this.#round?.moment !== moment) this.#begin(moment);
    const result = this.#round?.result;
    if (result !== 'passed') return result && this.#respondToFailure(result, situation);
    this.#isVerified = true;
    return {
      ...action,
      reason: `${action.reason}, and ${plural(this.#options.commands.length, 'check')} passed`,
    };
  }

  async close(): Promise<void> {
    this.#round?.stop.abort();
    await this.#round?.ended;
  }

  #respondToFailure(failure: CheckFailure, { exit, settings, terminal }: Situation): Action {
    const repeats = this.#failures.filter((it) => it === this.#failures.at(-1)).length;
    if (!exit && repeats <= settings.retry_attempts && this.#failures.length < MAX_FAILURES)
      return {
        kind: 'type',
        purpose: 'nudge',
        because: 'idle',
        text: promptForFailure(failure, terminal.longestText),
      };
    return {
      kind: 'finish',
      outcome: exit ? 'failed' : 'stalled',
      reason: `No task is open, but the check \`${failure.command}\` fails (${failure.ended})`,
      hint: failure.file ? `Its output is in ${failure.file}` : 'Run it to see why.',
    };
  }

  #begin(moment: string): void {
    const earlier = this.close();
    const round: Round = { moment, stop: new AbortController() };
    this.#round = round;
    round.ended = earlier.then(() => this.#runAll(round));
  }

  async #runAll(round: Round): Promise<void> {
    const { commands, emit } = this.#options;
    const { signal } = round.stop;
    for (const command of commands) {
      if (signal.aborted) return;
      emit({ type: 'check.started', command, message: `Checking: ${command}` });
      const failure = await this.#run(command, signal);
      if (signal.aborted) return;
      const message = failure
        ? `Check failed: ${command} (${failure.ended})`
        : `Check passed: ${command}`;
      emit({ type: 'check.finished', command, passed: !failure, message });
      if (!failure) continue;
      this.#failures.push(digestFailure(`${command}\n${failure.output}`));
      round.result = failure;
      return;
    }
    this.#failures = [];
    round.result = 'passed';
  }

  async #run(command: string, signal: AbortSignal): Promise<CheckFailure | undefined> {
    const { cwd, env, redactValue, timeoutMs = HOUR_MS } = this.#options;
    const tail = createTail(READ_BYTES);
    const exit = await runProcess({
      command: '/bin/sh',
      args: ['-c', command],
      cwd,
      env,
      mark: `supervise${process.pid}`,
      timeoutMs,
      endsWithParent: true,
      signal,
      onOutput: (chunk) => tail.push(chunk),
    });
    if (exit.cause === 'exited' && exit.code === 0) return undefined;
    const ended =
      exit.cause === 'exited'
        ? describeExit(exit)
        : exit.cause === 'unstartable'
          ? exit.error.message
          : `timed out after ${formatDuration(timeoutMs)}`;
    const output = redactValue(printable(tail.text()));
    return { command: redactValue(command), ended, output, file: this.#saveOutput(output) };
  }

  /**
   * Saves the whole output to a file that the agent can read, since only a little text can be
   * typed.
   */
  #saveOutput(output: string): string | undefined {
    const { folder, emit } = this.#options;
    if (!folder) return undefined;
    const file = join(folder, 'check.log');
    try {
      writeAtomic(file, output, PRIVATE);
      return file;
    } catch (error) {
      emit({ type: 'warning', message: toIterateError(error).message });
      return undefined;
    }
  }
}
