import { createTail, describeExit, type Exit, runProcess, type Wrapper } from '@ci/agent/internal';
import { digestFailure, Secrets } from '@ci/files/internal';
import type { CommandSandbox } from '@ci/sandbox/internal';
import { type CheckResult, formatDuration } from '@ci/schema';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Check, Command } from '../model/check.js';
import { refuseIfDiskIsFull } from '../model/disk-space.js';
import { adviseOnLacking } from '../model/proof.js';
import { readNumber } from '../model/read-number.js';
import type { Slots } from '../model/slots.js';
import type { Activity, TimeAccount } from '../model/time-account.js';
import { findMissing } from './missing-check.js';

interface Parts {
  env: NodeJS.ProcessEnv;
  mark: string;
  checkJobs: number;
  slots: Slots;
  time: TimeAccount;
  clean: (text: string) => string;
  secrets: Secrets;
  sandbox?: CommandSandbox;
  onNotice(this: void, message: string): void;
  /** Aborts when the run stops. If it is given, nothing else ends a check or a setup that has begun. */
  signal?: AbortSignal;
  /** Receives a hidden check's output, which is left out of its result. */
  onHiddenOutput(this: void, command: string, output: string): void;
}

interface Where {
  cwd: string;
  /** The folder that the command may write to in a sandbox, if that is wider than `cwd`. */
  writable?: string;
  /** The environment variables that a command needs in that folder. */
  variables?: Record<string, string>;
  wrapper?: Wrapper;
  signal: AbortSignal;
  activity: Activity;
}

/** How many characters of a command's output are kept. The output of a failure goes into the next prompt. */
const KEPT = { failed: 8000, passed: 1000 };

/** More is read than kept, so that a secret at the cut is still seen whole and redacted. */
const READ_BYTES = 64 * 1024;

const NOTICE_AFTER_MS = 3000;

/** Runs the user's shell commands: checks, the setup, and a pipeline's command steps. */
export class Shell {
  readonly #limit: LimitFunction;
  readonly #parts: Parts;
  readonly #running = new Set<Promise<unknown>>();
  readonly #draining = new AbortController();

  constructor(parts: Parts) {
    this.#limit = pLimit(parts.checkJobs);
    this.#parts = parts;
  }

  /**
   * Runs `body` once a check slot is free. Every check goes through here, so that `--check-jobs`
   * holds for the whole run.
   */
  inCheckTurn<Result>(body: () => Promise<Result>): Promise<Result> {
    return this.#track(this.#limit(body));
  }

  /** Aborts once the run needs no further command. */
  get draining(): AbortSignal {
    return this.#draining.signal;
  }

  /** Begins no further command, and waits for those that have begun. One that is killed would leave its locks behind. */
  async drain(onSlow: (message: string) => void): Promise<void> {
    this.#draining.abort();
    const message =
      'A check or setup that is no longer needed has begun, so the run waits for its end';
    const timer = setTimeout(() => this.#parts.signal?.aborted || onSlow(message), NOTICE_AFTER_MS);
    await Promise.allSettled(this.#running);
    clearTimeout(timer);
  }

  /** Whether one more check could begin at once. */
  get hasRoom(): boolean {
    const { activeCount, pendingCount, concurrency } = this.#limit;
    return activeCount + pendingCount < concurrency;
  }

  /** Runs `body`, and counts its time as setup time. */
  asSetup<Result>(body: () => Promise<Result>): Promise<Result> {
    return this.#parts.time.during('setup', body);
  }

  /** Runs a command, and returns its result. Returns undefined if the command was cut short. */
  async run(given: Command & Partial<Check>, where: Where): Promise<CheckResult | undefined> {
    const { command: label, hiddenCommand } = given;
    if (where.signal.aborted || this.draining.aborted) return undefined;
    const signal = (where.activity !== 'agents' && this.#parts.signal) || where.signal;
    const result = await this.#track(
      this.#run({ ...given, command: hiddenCommand ?? label }, { ...where, signal }),
    );
    if (!result || hiddenCommand === undefined) return result;
    if (!given.isTrial) this.#parts.onHiddenOutput(hiddenCommand, result.output);
    const outputDigest = digestFailure(result.output);
    return { ...result, command: label, output: '', outputDigest, isHidden: true };
  }

  #track<Result>(task: Promise<Result>): Promise<Result> {
    this.#running.add(task);
    return task.finally(() => this.#running.delete(task));
  }

  async #run(
    { command, env, timeoutMs, hiddenCommand, isTrial, isMeasure }: Command & Partial<Check>,
    where: Where,
  ): Promise<CheckResult | undefined> {
    const { slots, time, clean, secrets, sandbox, onNotice } = this.#parts;
    const [tail, stdout] = [createTail(READ_BYTES), createTail(READ_BYTES)];
    const began = performance.now();
    const exit = await time.during(where.activity, () =>
      slots.hold((slot) =>
        this.#spawn(
          command,
          { ...where, env: { ...this.#parts.env, ...where.variables, ...env, ...slot } },
          {
            timeoutMs,
            onOutput(chunk, stream) {
              tail.push(chunk);
              if (isMeasure && stream === 'stdout') stdout.push(chunk);
            },
          },
        ),
      ),
    );
    if (exit.cause === 'aborted') return undefined;

    // A setup often fetches or copies the project's env files.
    if (where.activity === 'setup') secrets.learnEnvFiles(where.cwd);
    const exitCode = (exit.cause === 'exited' ? exit.code : undefined) ?? undefined;
    const value = isMeasure && exitCode === 0 ? readNumber(stdout.text()) : undefined;
    const passed = exitCode === 0 && typeof value !== 'object';
    const output = lastLines(clean(tail.text()).trimEnd(), passed ? KEPT.passed : KEPT.failed);
    if (!passed) refuseIfDiskIsFull(where.cwd, output);
    // A hidden check's flags would say what it uses, and a trial is meant to fail.
    const lacks =
      passed || hiddenCommand || isTrial
        ? undefined
        : sandbox?.findLacking(`${command}\n${output}`);
    if (lacks) onNotice(adviseOnLacking(lacks, `\`${command}\``));
    return {
      command,
      passed,
      lacks,
      ended: typeof value === 'object' ? value.problem : describe(exit, timeoutMs),
      value: typeof value === 'number' ? value : undefined,
      hasTimedOut: exit.cause === 'timeout' || undefined,
      exitCode,
      missing: findMissing(exitCode, output, sandbox !== undefined),
      output,
      durationMs: Math.round(performance.now() - began),
    };
  }

  async #spawn(
    command: string,
    { cwd, writable, env, wrapper, signal }: Where & { env: NodeJS.ProcessEnv },
    io: { timeoutMs: number; onOutput: (chunk: Buffer, stream: 'stdout' | 'stderr') => void },
  ): Promise<Exit> {
    const { sandbox, mark } = this.#parts;
    const confined = sandbox?.prepare(command, { cwd, writable, env });
    const program = confined ?? { command: '/bin/sh', args: ['-c', command], cwd, env };
    const exit = await runProcess({ ...program, ...io, wrapper, signal, mark });
    const wasEnded =
      confined?.finish().hasPassed === false && exit.cause === 'exited' && exit.code === 0;
    return wasEnded ? { cause: 'exited', code: null, signal: 'SIGTERM' } : exit;
  }
}

function describe(exit: Exit, timeoutMs: number): string {
  if (exit.cause === 'exited') return describeExit(exit);
  if (exit.cause === 'unstartable') return exit.error.message;
  return `timed out after ${formatDuration(timeoutMs)}`;
}

function lastLines(text: string, most: number): string {
  return text.length > most ? `…\n${text.slice(-most).replace(/^.{0,200}\n/, '')}` : text;
}
