import { isatty } from 'node:tty';
import { isInForeground } from '@ci/files/internal';
import { toIterateError } from '@ci/schema';
import { ask } from '../output/confirm.js';
import { printError } from '../output/print.js';

const ANSWER_TIMEOUT_S = 300;

/** In a terminal, asks which reading of an ambiguous plan is meant. With no answer, the start is refused as it is elsewhere. */
export async function askReading(prepare: () => Promise<unknown>): Promise<number | undefined> {
  if (!isatty(0) || !isatty(2) || !isInForeground()) return undefined;
  const error = await prepare().then(() => undefined, toIterateError);
  if (error?.code !== 'AMBIGUOUS_PLAN') return undefined;
  printError([...error.message.split('\n'), '']);
  const timeout = AbortSignal.timeout(ANSWER_TIMEOUT_S * 1000);
  const answer = await ask('Which is the work? Give its number, or Enter for none: ', timeout);
  return /^[1-9]\d{0,3}$/.test(answer ?? '') ? Number(answer) : undefined;
}
