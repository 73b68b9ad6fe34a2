import { createTail, describeExit, type Exit, runProcess } from '@ci/agent';
import { formatDuration } from '@ci/schema';
import type { Step } from './job.js';
import type { Run } from './run.js';

/** How much of a check's output is kept, in characters. A failure's goes into the next prompt. */
const KEPT = { failed: 8000, passed: 1000 };

/** More is read than kept, so that a secret at the cut is still seen whole and redacted. */
const READ_BYTES = 64 * 1024;

/** Runs all of the step's checks, in order. Gives false if they were cut short. */
export async function runChecks(run: Run, step: Step): Promise<boolean> {
  if (step.checks.length === 0) return true;
  const ranAll = await run.guard.aroundChecks(() => runEach(run, step));
  // So that `undo` can tell what a check wrote, such as a formatter, from the user's later edits.
  const checkpoint = await run.checkpoints.take(`After the checks of ${step.id}`);
  if (checkpoint !== run.stateOf(step).checkpoint)
    run.recorder.record({ type: 'checks.finished', checkpoint });
  return ranAll;
}

async function runEach(run: Run, step: Step): Promise<boolean> {
  const { recorder, settings } = run;
  const attempt = run.stateOf(step).attempts;
  const signal = run.attemptSignal();
  for (const [index, command] of step.checks.entries()) {
    recorder.record({ type: 'check.started', step: step.id, attempt, command });
    const tail = createTail(READ_BYTES);
    const began = performance.now();
    const exit = await runProcess({
      command: '/bin/sh',
      args: ['-c', command],
      cwd: run.root,
      env: { ...run.env, ...run.variablesFor(step, attempt) },
      mark: run.mark,
      timeoutMs: settings.timeoutMs,
      signal,
      onOutput: (chunk) => tail.push(chunk),
    });
    if (exit.cause === 'aborted') return false;

    const passed = exit.cause === 'exited' && exit.code === 0;
    recorder.record({
      type: 'check.finished',
      step: step.id,
      attempt,
      index,
      command,
      passed,
      ended: describe(exit, settings.timeoutMs),
      output: lastLines(recorder.clean(tail.text()).trimEnd(), passed ? KEPT.passed : KEPT.failed),
      durationMs: Math.round(performance.now() - began),
    });
  }
  return true;
}

function describe(exit: Exit, timeoutMs: number): string {
  if (exit.cause === 'exited') return describeExit(exit);
  if (exit.cause === 'unstartable') return exit.error.message;
  return `timed out after ${formatDuration(timeoutMs)}`;
}

function lastLines(text: string, most: number): string {
  return text.length > most ? `…\n${text.slice(-most).replace(/^.{0,200}\n/, '')}` : text;
}
