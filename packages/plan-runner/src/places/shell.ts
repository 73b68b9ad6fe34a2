import { createTail, describeExit, type Exit, runProcess, type Wrapper } from '@ci/agent/internal';
import { type CheckResult, formatDuration } from '@ci/schema/internal';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Command } from '../model/check.js';
import type { Slots } from '../model/slots.js';
import type { Activity, TimeAccount } from '../model/time-account.js';

interface Parts {
  env: NodeJS.ProcessEnv;
  mark: string;
  checkJobs: number;
  slots: Slots;
  time: TimeAccount;
  clean: (text: string) => string;
}

interface Where {
  cwd: string;
  wrapper?: Wrapper;
  signal: AbortSignal;
  activity: Activity;
}

/** How much of a command's output is kept, in characters. A failure's goes into the next prompt. */
const KEPT = { failed: 8000, passed: 1000 };

/** More is read than kept, so that a secret at the cut is still seen whole and redacted. */
const READ_BYTES = 64 * 1024;

/** Runs the user's shell commands: checks, the setup, and a pipeline's command steps. */
export class Shell {
  /** Every check runs within this, wherever it is, so that `--check-jobs` holds for the whole run. */
  readonly inCheckTurn: LimitFunction;
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.inCheckTurn = pLimit(parts.checkJobs);
    this.#parts = parts;
  }

  /** Whether one more check could begin at once. */
  get hasRoom(): boolean {
    const { activeCount, pendingCount, concurrency } = this.inCheckTurn;
    return activeCount + pendingCount < concurrency;
  }

  /** Counts the time of something that stands in for the setup command. */
  asSetup<Result>(body: () => Promise<Result>): Promise<Result> {
    return this.#parts.time.during('setup', body);
  }

  /** Gives undefined if the command was cut short. */
  async run(
    { command, env, timeoutMs }: Command,
    { activity, ...where }: Where,
  ): Promise<CheckResult | undefined> {
    const { slots, time, mark, clean } = this.#parts;
    const tail = createTail(READ_BYTES);
    const began = performance.now();
    const exit = await time.during(activity, () =>
      slots.hold((slot) =>
        runProcess({
          ...where,
          command: '/bin/sh',
          args: ['-c', command],
          env: { ...this.#parts.env, ...env, ...slot },
          mark,
          timeoutMs,
          onOutput: (chunk) => tail.push(chunk),
        }),
      ),
    );
    if (exit.cause === 'aborted') return undefined;

    const passed = exit.cause === 'exited' && exit.code === 0;
    return {
      command,
      passed,
      ended: describe(exit, timeoutMs),
      hasTimedOut: exit.cause === 'timeout' || undefined,
      exitCode: (exit.cause === 'exited' ? exit.code : undefined) ?? undefined,
      output: lastLines(clean(tail.text()).trimEnd(), passed ? KEPT.passed : KEPT.failed),
      durationMs: Math.round(performance.now() - began),
    };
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
