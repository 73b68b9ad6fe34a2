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
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  const answer = await Promise.race([
    terminal.question(`${question} [y/N] `).catch(() => ''),
    closed,
  ]);
  terminal.close();
  if (!/^y(es)?$/i.test(answer.trim()))
    throw new IterateError('USAGE', 'Cancelled', { hint: 'Nothing was changed.' });
}
