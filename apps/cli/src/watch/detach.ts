import { spawn } from 'node:child_process';
import { appendFile } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { oneLine, PRIVATE } from '@ci/files/internal';
import { formatTime, IterateError, type RunEvent } from '@ci/schema/internal';
import { printJson, redact } from '../output/print.js';
import type { View } from './views.js';

/**
 * Runs this same command in a session of its own, with no terminal, and gives its first event.
 * It waits for that, so that a start which is refused is refused here.
 */
export async function detach(): Promise<Extract<RunEvent, { type: 'run.started' }>> {
  const args = process.argv.slice(1);
  // After the command's name, and before any `--` that would make arguments of them.
  const afterName = args[1] === 'plan' || args[1] === 'pipeline' ? 3 : 2;
  const child = spawn(process.execPath, args.toSpliced(afterName, 0, '--as-detached', '--json'), {
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  child.unref();
  for await (const line of createInterface({ input: child.stdout })) {
    child.stdout.destroy();
    const event = JSON.parse(line) as RunEvent & { code?: string };
    if (event.type === 'run.started') return event;
    if (event.type === 'run.finished')
      throw new IterateError(event.code ?? 'UNEXPECTED', event.reason, { hint: event.hint ?? '' });
  }
  throw new IterateError('UNEXPECTED', 'The background run ended before it began', {
    hint: 'Run it without --detach to see why.',
  });
}

/** The view of the process that {@link detach} starts. After one event only its log is read. */
export function detachedView(workspacePath: string): View {
  let log: string | undefined;
  return {
    show(event) {
      if (event.type !== 'run.started') return;
      log = join(workspacePath, event.log);
      printJson(event);
    },
    warn(message) {
      const line = `${formatTime(Date.now())} ${redact(oneLine(message))}\n`;
      if (log) appendFile(log, line, { mode: PRIVATE }, () => undefined);
    },
  };
}
