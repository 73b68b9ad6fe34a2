import { printable } from '@ci/files';
import type { EventLine } from '@ci/status/internal';
import type { Colors } from '../output/print.js';

/** An event's lines for a terminal. Chatter and detail are for those who asked for them. */
export function paint(
  { tone, text, detail }: EventLine,
  verbose: boolean,
  colors: Colors,
): string[] {
  if (tone === 'chatter' && !verbose) return [];
  const painted = {
    heading: colors.bold(text),
    good: `  ${colors.green('✓')} ${text}`,
    bad: `  ${colors.red('✗')} ${text}`,
    warning: `  ${colors.yellow(`! ${text}`)}`,
    plain: `  ${text}`,
    chatter: `  ${colors.dim(text)}`,
  }[tone];
  const more = verbose && detail ? printable(detail).split('\n') : [];
  return [painted, ...more.map((line) => colors.dim(`    ${line}`))];
}
