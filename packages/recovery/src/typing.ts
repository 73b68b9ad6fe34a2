import { printable } from '@ci/files';
import { IterateError } from '@ci/schema';

/**
 * Beyond this length or number of lines, the client hands text to the model as pasted material, and
 * not as a request.
 */
export const MAX_TEXT_LENGTH = 780;
const MAX_LINES = 3;

/**
 * Makes text safe to type: it has no control characters, and no ending that would keep Enter from
 * submitting it.
 * @throws IterateError if the client would treat the text as something other than a message or a
 * slash command.
 */
export function toTypable(text: string, longest: number): string {
  const clean = printable(text).replaceAll('\t', ' ').trim();
  const refuse = (problem: string, hint: string): never => {
    throw new IterateError('INVALID_TEXT', `The text ${problem}`, { hint });
  };
  if (clean === '')
    refuse('is empty', 'Enter alone is never sent, since it would answer a dialog.');
  if (clean.startsWith('!'))
    refuse('begins with !, which the client would run in a shell', 'Begin it with a word.');
  if (clean.length > longest || clean.split('\n').length > MAX_LINES)
    refuse(
      `is over ${longest} characters or ${MAX_LINES} lines`,
      'Put it in a file, and name that.',
    );
  return /(\\|@\S*)$/.test(clean) ? `${clean} ` : clean;
}
