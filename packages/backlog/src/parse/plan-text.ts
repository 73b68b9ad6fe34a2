import { type Box, findBoxes } from '@ci/status/internal';
import { type Block, type Heading, readBlocks, withoutInnerFences } from './markdown.js';

/** A plan's text, with the views of it that readers share. Each view is made when it is first needed. */
export class PlanText {
  readonly source: string;
  readonly lines: string[];
  readonly #lineStarts: number[];
  #blocks: Block[] | undefined;
  #headings: Heading[] | undefined;
  #boxes: Box[] | undefined;

  constructor(source: string) {
    this.source = source;
    this.lines = source.split(/\r\n?|\n/);
    const breaks = [...source.matchAll(/\r\n?|\n/g)];
    this.#lineStarts = [0, ...breaks.map((it) => it.index + it[0].length)];
  }

  get blocks(): Block[] {
    this.#blocks ??= readBlocks(withoutInnerFences(this.lines));
    return this.#blocks;
  }

  get headings(): Heading[] {
    this.#headings ??= this.blocks.filter((block) => block.kind === 'heading');
    return this.#headings;
  }

  get boxes(): Box[] {
    this.#boxes ??= findBoxes(withoutInnerFences(this.lines));
    return this.#boxes;
  }

  /** The nearest heading before a line. */
  headingAbove(line: number): Heading | undefined {
    return this.headings[countWhile(this.headings, (it) => it.line < line) - 1];
  }

  offsetOf(line: number, column: number): number {
    return (this.#lineStarts[line] ?? 0) + column;
  }

  lineAt(offset: number): number {
    return countWhile(this.#lineStarts, (start) => start <= offset) - 1;
  }
}

/** A range of lines, from `line` up to but not including `endLine`. */
export interface Lines {
  line: number;
  endLine: number;
}

/** The blocks or boxes that begin within the lines. `parts` must be in file order. */
export function within<Part extends { line: number }>(parts: Part[], lines: Lines): Part[] {
  return parts.slice(
    countWhile(parts, ({ line }) => line < lines.line),
    countWhile(parts, ({ line }) => line < lines.endLine),
  );
}

export function containsLine(line: number): (lines: Lines) => boolean {
  return (lines) => lines.line <= line && line < lines.endLine;
}

export function countLines(parts: Lines[]): number {
  return parts.reduce((sum, { line, endLine }) => sum + endLine - line, 0);
}

/** The ranges before, between and after the parts. */
export function outside(parts: Lines[]): Lines[] {
  const sorted = parts.toSorted((a, b) => a.line - b.line);
  return [0, ...sorted.map(({ endLine }) => endLine)].map((line, index) => ({
    line,
    endLine: sorted[index]?.line ?? Number.POSITIVE_INFINITY,
  }));
}

/** Counts the leading items for which `isBefore` holds, by binary search. */
function countWhile<Part>(parts: Part[], isBefore: (part: Part) => boolean): number {
  let [low, high] = [0, parts.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    const part = parts[middle];
    if (part !== undefined && isBefore(part)) low = middle + 1;
    else high = middle;
  }
  return low;
}
