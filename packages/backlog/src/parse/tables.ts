import { type Block, plainText } from './markdown.js';
import { readStatus } from './marks.js';

export interface Table {
  header: Row;
  rows: Row[];
}

export interface Row {
  line: number;
  /** The cells as they are written, with their markup and padding. */
  cells: string[];
}

/** The tables among some blocks. Each of their lines begins with a bar. */
export function findTables(blocks: Block[]): Table[] {
  const tables: Table[] = [];
  let nextLine = -1;
  for (const { kind, line, source } of blocks) {
    if (kind !== 'text' || !source.startsWith('|')) continue;
    const row = { line, cells: source.split(/(?<!\\)\|/).slice(1) };
    if (line !== nextLine) tables.push({ header: row, rows: [] });
    else if (!/^[\s|:-]*$/.test(source)) tables.at(-1)?.rows.push(row);
    nextLine = line + 1;
  }
  return tables;
}

/** The index of the status column in a header row, or -1 if there is none. */
export function findStatusColumn({ cells }: Row): number {
  return cells.findIndex((it) => readStatus(`${plainText(it)}: Complete`));
}
