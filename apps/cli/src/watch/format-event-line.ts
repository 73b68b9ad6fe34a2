import { printable } from '@ci/files';
import type { EventLine } from '@ci/status/internal';
import type { Colors } from '../output/print.js';

/** Formats an event's lines for a terminal. Chatter and detail are shown only in verbose output. */
export function formatEventLine(
  { tone, text, detail }: EventLine,
  verbose: boolean,
  colors: Colors,
): string[] {
  if (tone === 'chatter' && !verbose) return [];
  const styled = {
    heading: colors.bold(text),
    good: `  ${colors.green('✓')} ${text}`,
    bad: `  ${colors.red('✗')} ${text}`,
    warning: `  ${colors.yellow(`! ${text}`)}`,
    plain: `  ${text}`,
    chatter: `  ${colors.dim(text)}`,
  }[tone];
  const more = verbose && detail ? printable(detail).split('\n') : [];
  return [styled, ...more.map((line) => colors.dim(`    ${line}`))];
}
