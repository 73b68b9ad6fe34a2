import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { IterateError, type RunEvent } from '@ci/schema';
import { printJson } from '../output/print.js';
import type { View } from './views.js';

/**
 * Runs this same command in a session of its own, with no terminal, and gives its first event.
 * It waits for that, so that a start which is refused is refused here.
 */
export async function detach(): Promise<Extract<RunEvent, { type: 'run.started' }>> {
  const [cli = '', command = '', ...rest] = process.argv.slice(1);
  const child = spawn(process.execPath, [cli, command, '--as-detached', '--json', ...rest], {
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

/** The view of the process that {@link detach} starts. After one event, nobody is listening. */
export const detachedView: View = {
  show: (event) => (event.type === 'run.started' ? printJson(event) : undefined),
  warn: () => undefined,
};
