import { looksRandom, type Match, type Secrets } from '@ci/files/internal';
import type { ChangedFile } from '@ci/git/internal';

/** What stands in a file for a secret that has been taken out. Work that still has it is not done. */
export const REMOVED = ['[removed by', 'claude-iterate]'].join(' ');

/** A secret that a change adds. */
export interface AddedSecret {
  line?: number;
  what: string;
  /** The secret as the file has it. */
  text: string;
  /** A known value without its encoding. */
  plain?: string;
}

/** Tests and manuals are full of made-up passwords. */
const SAMPLES =
  /(^|[/._-])(tests?|specs?|e2e|fixtures?|mocks?|examples?|samples?|docs?|testdata|acceptance)([/._-]|$)|\.(md|mdx|rst|snap)$/i;
const MIN_GUESS_LENGTH = 20;

/**
 * Finds the secrets on the lines that a patch adds. The other lines are searched too, so that each known value which a
 * report could show is remembered.
 */
export function findAddedSecrets(
  { path, hunks, isBinary }: Pick<ChangedFile, 'path' | 'hunks' | 'isBinary'>,
  secrets: Secrets,
): AddedSecret[] {
  // Without its zero bytes, text in UTF-16 is found too.
  const text = (isBinary ? hunks.replaceAll('\0', '') : hunks).replace(/\n[ +-]/g, '\n');
  const takesGuesses = !isBinary && !SAMPLES.test(path);
  const isSure = ({ kind, start, end }: Match): boolean =>
    kind === 'value' ||
    kind === 'token' ||
    (kind === 'guess' &&
      takesGuesses &&
      end - start >= MIN_GUESS_LENGTH &&
      looksRandom(text.slice(start, end)));
  const matches = secrets.find(text).filter(isSure);
  const start = text.lastIndexOf(REMOVED);
  if (start >= 0)
    matches.push({
      start,
      end: start + REMOVED.length,
      kind: 'token',
      what: `the text ${REMOVED}`,
    });
  if (matches.length === 0) return [];

  const numbers = numberAddedLines(hunks);
  let [index, lineEnd] = [0, text.indexOf('\n')];
  return matches
    .sort((a, b) => a.start - b.start)
    .flatMap(({ start: from, end, what, plain }) => {
      for (; lineEnd >= 0 && lineEnd < from; index += 1) lineEnd = text.indexOf('\n', lineEnd + 1);
      const own = text.slice(from, end);
      const line = numbers.slice(index, index + own.trimEnd().split('\n').length).find(Boolean);
      return line ? { line: isBinary ? undefined : line, what, text: own, plain } : [];
    });
}

/** For each line of the hunks, its number in the new file if it is added, and otherwise 0. */
function numberAddedLines(hunks: string): number[] {
  let next = 0;
  return hunks.split('\n').map((line) => {
    if (line.startsWith('@@')) next = Number(/\+(\d+)/.exec(line)?.[1]);
    if (line.startsWith(' ')) next += 1;
    return line.startsWith('+') ? next++ : 0;
  });
}
