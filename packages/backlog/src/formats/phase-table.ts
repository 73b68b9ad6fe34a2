import { isUsualWord } from '../parse/choose-phases.js';
import { idKey } from '../parse/ids.js';
import { plainText } from '../parse/markdown.js';
import { findDropped, markOfTitle, readStatus } from '../parse/marks.js';
import type { PlanText } from '../parse/plan-text.js';
import { readHeading, wordsFor } from '../parse/read-heading.js';
import type { Section } from '../parse/sections.js';
import { namesSteps } from '../parse/steps-heading.js';
import { findStatusColumn, findTables, type Row, type Table } from '../parse/tables.js';
import { DONE, type Edit } from './format.js';

const NUMBERED = /^[^\p{L}\p{N}]*(\d+(?:\.\d+)*[a-z]?)(?![\p{L}\p{N}])[.:)\s–—-]*(.*)/u;

/** The rows of each table whose first column numbers phases, or numbers anything under a heading such as "Tasks". */
export function findPhaseTables(text: PlanText): Section[][] {
  return findTables(text.blocks).flatMap((table) => {
    const { header, rows } = table;
    const sections = rows.flatMap((row) => toSection(text, table, row) ?? []);
    const [first] = sections;
    const isWhole = new Set(sections.map(({ id }) => idKey(id))).size === rows.length;
    if (!first || rows.length < 2 || !isWhole) return [];
    const names = [nameOfRows(header), readHeading(rows[0]?.cells[0] ?? '')?.keyword];
    const isOfPhases = names.some((it) => it && isUsualWord(it));
    return isOfPhases || namesSteps(text.headingAbove(header.line)) ? [sections] : [];
  });
}

/** The first column's name, passing over one such as `#` or `Status`. */
function nameOfRows(header: Row): string {
  const names = header.cells.filter((_, at) => at !== findStatusColumn(header));
  return names.map(plainText).find((it) => /\p{L}/u.test(it)) ?? '';
}

function toSection(text: PlanText, { header }: Table, row: Row): Section | undefined {
  const [first = '', ...others] = row.cells.map(plainText);
  const [, number, rest = ''] = NUMBERED.exec(first) ?? [];
  const column = nameOfRows(header);
  const keyword = isUsualWord(column) ? column : 'Task';
  const words = number ? wordsFor(number, rest, keyword) : readHeading(first);
  if (!words) return undefined;
  const statusAt = findStatusColumn(header);
  const status = readStatus(`Status: ${plainText(row.cells[statusAt] ?? '')}`);
  // If the table has no status column, a tick may stand at the front of any cell.
  const hasTick = statusAt < 0 && others.some((it) => it.startsWith('✅'));
  const longest = others.filter((_, at) => at + 1 !== statusAt).sort((a, b) => b.length - a.length);
  const title = /\p{L}/u.test(words.title) ? words.title : (longest[0] ?? '');
  const mark = markOfTitle(first) ?? status?.mark ?? (hasTick ? DONE : findDropped(title));
  return {
    ...words,
    title,
    line: row.line,
    endLine: row.line + 1,
    subPhases: [],
    postscript: `It is a row of the table with the columns ${text.lines[header.line]?.trim()}`,
    mark,
    tick: mark ? [] : [tickCell(text, row, status?.column === undefined ? 0 : statusAt)],
  };
}

/** The edit that ticks a row: it adds a tick to the first cell, or replaces a status cell with one. */
function tickCell(text: PlanText, { line, cells }: Row, at: number): Edit {
  const cell = cells[at] ?? '';
  const before = cells.slice(0, at).reduce((sum, { length }) => sum + length + 1, 1);
  const start = text.offsetOf(line, (text.lines[line] ?? '').indexOf('|') + before);
  return at === 0
    ? { offset: start + cell.trimEnd().length, length: 0, content: ' ✅' }
    : { offset: start + cell.search(/\S/), length: cell.trim().length, content: '✅' };
}
