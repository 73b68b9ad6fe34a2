import type { Colors } from './print.js';

export type Row = [label: string, lines: string[]];

/** Lays out each row's lines in a column, with its label beside the first. A row with no lines is left out. */
export function labelledLines(rows: Row[], labelWidth: number, { dim }: Colors): string[] {
  return rows.flatMap(([label, lines]) =>
    lines.map((line, index) => `  ${dim((index === 0 ? label : '').padEnd(labelWidth))}${line}`),
  );
}

/** At most `most` lines, and then how many more there are. Pass `total` if the list was already cut short. */
export function someLines(lines: string[], most: number, total = lines.length): string[] {
  const shown = lines.slice(0, most);
  return total > shown.length ? [...shown, `and ${total - shown.length} more`] : shown;
}

/** Counts each word, in the order of first appearance: `3 pending, 1 failed`. */
export function tally(words: string[]): string {
  return [...new Set(words)]
    .map((word) => `${words.filter((it) => it === word).length} ${word}`)
    .join(', ');
}
