import { createTail, describeExit, type Exit, runProcess } from '@ci/agent/internal';
import { type CheckResult, formatDuration } from '@ci/schema/internal';
import type { Run } from './run.js';
import type { PlacedStep } from './site.js';

interface CommandRequest {
  command: string;
  attempt: number;
  /** Beyond the run's and the step's. */
  env?: Record<string, string>;
  signal: AbortSignal;
}

/** How much of a command's output is kept, in characters. A failure's goes into the next prompt. */
const KEPT = { failed: 8000, passed: 1000 };

/** More is read than kept, so that a secret at the cut is still seen whole and redacted. */
const READ_BYTES = 64 * 1024;

/** Runs one of the user's shell commands where the step works. Gives undefined if it was cut short. */
export async function runCommand(
  run: Run,
  step: PlacedStep,
  { command, attempt, env, signal }: CommandRequest,
): Promise<CheckResult | undefined> {
  const { timeoutMs } = run.settingsOf(step);
  const tail = createTail(READ_BYTES);
  const began = performance.now();
  const exit = await runProcess({
    command: '/bin/sh',
    args: ['-c', command],
    cwd: step.root,
    wrapper: step.wrapper,
    env: { ...run.env, ...run.variablesFor(step, attempt), ...env },
    mark: run.mark,
    timeoutMs,
    signal,
    onOutput: (chunk) => tail.push(chunk),
  });
  if (exit.cause === 'aborted') return undefined;

  const passed = exit.cause === 'exited' && exit.code === 0;
  return {
    command,
    passed,
    ended: describe(exit, timeoutMs),
    output: lastLines(
      run.recorder.clean(tail.text()).trimEnd(),
      passed ? KEPT.passed : KEPT.failed,
    ),
    durationMs: Math.round(performance.now() - began),
  };
}

function describe(exit: Exit, timeoutMs: number): string {
  if (exit.cause === 'exited') return describeExit(exit);
  if (exit.cause === 'unstartable') return exit.error.message;
  return `timed out after ${formatDuration(timeoutMs)}`;
}

function lastLines(text: string, most: number): string {
  return text.length > most ? `…\n${text.slice(-most).replace(/^.{0,200}\n/, '')}` : text;
}
