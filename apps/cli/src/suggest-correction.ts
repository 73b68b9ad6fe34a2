import { type IterateError, shellJoin } from '@ci/schema';

/** Returns a more specific hint for a mistake that new users often make. */
export function suggestCorrection(
  { code }: IterateError,
  [command, word = '']: string[],
  isUnknownWord: boolean,
): string | undefined {
  const meant = (...words: string[]): string =>
    `Did you mean: ${shellJoin(['claude-iterate', ...words])}`;
  if (code === 'INVALID_NAME' && command === 'run') {
    if (/\.(md|jsonl?)$/i.test(word)) return meant('plan', 'run', word);
    if (/\.ya?ml$/i.test(word)) return meant('pipeline', 'run', word);
    return word.includes(' ') ? meant('run', 'task', '--prompt', word) : undefined;
  }
  if (!isUnknownWord) return undefined;
  if (command === 'status')
    return 'For runs: claude-iterate list. For a supervisor: claude-iterate supervise status';
  if ((command === 'plan' || command === 'pipeline') && word.includes('.'))
    return meant(command, 'run', word);
  return command === 'supervise' && word.startsWith('-')
    ? 'Flags for Claude Code go after --. See: claude-iterate supervise --help'
    : undefined;
}
