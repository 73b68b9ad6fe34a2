import { endMarkedProcesses } from '@ci/agent/internal';
import type { RunResult } from '@ci/plan-runner';
import { EXIT_CODE_OF } from '../exit-codes.js';
import { SIGNALS } from '../interruptible.js';
import { whenOutputCloses } from '../output/descriptor.js';
import type { StateHost } from './state-host.js';
import type { View } from './views.js';

/**
 * `npx` forwards the Ctrl+C that this process also gets from the terminal, so signals that arrive
 * within this time count as one.
 */
const DUPLICATE_SIGNAL_MS = 100;

/** Starts a run, and connects it to this process's environment, signals, terminal and exit code. */
export async function hostRun(
  view: View,
  start: (host: StateHost) => Promise<RunResult>,
): Promise<RunResult> {
  const stop = new AbortController();
  let mark: string | undefined;
  let firstSignalAt: number | undefined;

  function onSignal(): void {
    firstSignalAt ??= Date.now();
    view.stopping?.();
    stop.abort();
    if (Date.now() - firstSignalAt < DUPLICATE_SIGNAL_MS) return;
    // With a grace period of 0, the processes are killed before this call returns.
    if (mark) void endMarkedProcesses(mark, 0);
    view.close?.();
    process.exit(EXIT_CODE_OF.interrupted);
  }

  for (const signal of SIGNALS) process.on(signal, onSignal);
  whenOutputCloses(() => stop.abort());
  try {
    const result = await start({
      env: process.env,
      signal: stop.signal,
      onEvent(event, state) {
        if (event.type === 'run.started') mark = event.mark;
        view.show(event, state);
      },
    });
    process.exitCode = EXIT_CODE_OF[result.outcome];
    return result;
  } finally {
    view.close?.();
  }
}
