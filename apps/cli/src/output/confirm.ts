import { createInterface } from 'node:readline/promises';
import { isatty } from 'node:tty';
import { IterateError } from '@ci/schema';

/** Asks before something is deleted, unless `--force` was given. Anything but yes throws. */
export async function confirm(question: string, { force }: { force?: boolean }): Promise<void> {
  if (force) return;
  if (!isatty(0)) {
    throw new IterateError(
      'USAGE',
      'Cannot prompt in non-interactive mode. Use --force to confirm.',
      { hint: 'Nothing was changed.' },
    );
  }
  if (!/^y(es)?$/i.test((await ask(`${question} [y/N] `)) ?? ''))
    throw new IterateError('USAGE', 'Cancelled', { hint: 'Nothing was changed.' });
}

/**
 * Reads one line from the terminal. Returns undefined on Ctrl+C, on Ctrl+D, or if `signal` aborts.
 */
export async function ask(question: string, signal?: AbortSignal): Promise<string | undefined> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<undefined>((resolve) =>
    terminal.once('close', () => resolve(undefined)),
  );
  const answer = await Promise.race([
    terminal.question(question, { signal }).catch(() => undefined),
    closed,
  ]);
  terminal.close();
  return answer?.trim();
}
