import type { Concern } from '@ci/schema';
import { diffWordsWithSpace, parsePatch } from 'diff';
import type { ComponentChildren, VNode } from 'preact';
import { memo } from 'preact/compat';
import { CommentableTable } from '../review/commentable-table.js';
import { highlight, type Token } from './highlight.js';
import { DiffRow, type Row } from './row.js';

const MAX_WORD_EDITS = 12;

/** The kinds of token that have a colour, by the class that gives it. */
const CLASSES = Object.entries({
  comment: /comment|prolog|doctype/,
  string: /string|char|regex|attr-value|scalar/,
  keyword: /keyword|tag|atrule|selector|directive|important/,
  literal: /number|boolean|constant|null|property|^key$|attr-name|symbol/,
  name: /function|class-name|builtin|macro|annotation|decorator/,
});

interface Props {
  path: string;
  patch: string;
  /** The file's concerns. Those about a line are shown under it. */
  concerns?: Concern[];
  isCommentable?: boolean;
}

/** The lines of one file's patch. */
export const Hunks = memo(function Hunks({
  path,
  patch,
  concerns = [],
  isCommentable,
}: Props): VNode {
  try {
    const hunks = parsePatch(patch)[0]?.hunks ?? [];
    const marks = placeConcerns(concerns, hunks);
    const rows = hunks.flatMap((hunk, index) =>
      rowsOf(path, hunk, marks).map((row, at) => ({ ...row, followsGap: index > 0 && at === 0 })),
    );
    if (isCommentable) return <CommentableTable path={path} rows={rows} />;
    return (
      <table class="diff">
        <tbody>
          {rows.map((row, at) => (
            <DiffRow key={at} row={row} />
          ))}
        </tbody>
      </table>
    );
  } catch {
    return <pre tabIndex={0}>{patch}</pre>;
  }
});

interface Hunk {
  oldStart: number;
  newStart: number;
  lines: string[];
}

/** Finds each concern's line by its text, since a later step may have moved it. The nearest such line wins. */
function placeConcerns(concerns: Concern[], hunks: Hunk[]): { line: number; message: string }[] {
  const rows = (concerns.length > 0 ? hunks : []).flatMap(({ newStart, lines }) =>
    lines
      .filter((it) => /^[ +]/.test(it))
      .map((it, at) => ({ number: newStart + at, text: it.slice(1).trim() })),
  );
  return concerns.flatMap(({ line, code = '', message }) => {
    if (line === undefined) return [];
    const [nearest] = rows
      .filter(({ text }) => text.startsWith(code))
      .sort((a, b) => Math.abs(a.number - line) - Math.abs(b.number - line));
    return nearest ? { line: nearest.number, message } : [];
  });
}

function rowsOf(
  path: string,
  hunk: Hunk,
  marks: { line: number; message: string }[],
): Omit<Row, 'followsGap'>[] {
  const lines = hunk.lines.filter((line) => !line.startsWith('\\'));
  const [old = [], now = []] = ['+', '-'].map((sign) =>
    highlight(
      lines.filter((line) => !line.startsWith(sign)).map((line) => line.slice(1)),
      path,
    ),
  );
  let [before, after] = [0, 0];
  return lines.map((line, index) => {
    const sign = line.charAt(0);
    const tokens = (sign === '-' ? old[before] : now[after]) ?? [];
    const own = sign === '-' ? [] : marks.filter((it) => it.line === hunk.newStart + after);
    return {
      old: sign === '+' ? undefined : hunk.oldStart + before++,
      now: sign === '-' ? undefined : hunk.newStart + after++,
      text: line,
      content: renderTokens(tokens, findChangedWords(lines, index)),
      mutants: own.map(({ message }) => message),
    };
  });
}

/**
 * Splits a line that has replaced exactly one other into changed and unchanged parts. Any other
 * line is one unchanged part.
 */
function findChangedWords(
  lines: string[],
  index: number,
): { length: number; isChanged: boolean }[] {
  const isNew = lines[index]?.startsWith('+');
  const first = isNew ? index - 1 : index;
  const signs = [-1, 0, 1, 2].map((step) => lines[first + step]?.charAt(0) ?? ' ').join('');
  const [old = '', now = ''] = lines.slice(first, first + 2).map((line) => line.slice(1));
  const parts =
    /^[^-]-\+[^+]$/.test(signs) && diffWordsWithSpace(old, now, { maxEditLength: MAX_WORD_EDITS });
  if (!parts) return [{ length: Number.POSITIVE_INFINITY, isChanged: false }];
  return parts
    .filter((it) => (isNew ? !it.removed : !it.added))
    .map((it) => ({ length: it.value.length, isChanged: it.added || it.removed }));
}

function renderTokens(
  tokens: Token[],
  parts: { length: number; isChanged: boolean }[],
): ComponentChildren {
  let start = 0;
  return parts.map(({ length, isChanged }) => {
    const [from, to] = [start, start + length];
    start = to;
    let at = 0;
    const pieces = tokens.map(({ text, kind = '' }) => {
      const piece = text.slice(Math.max(0, from - at), Math.max(0, to - at));
      at += text.length;
      const [name] = (piece && CLASSES.find(([, kinds]) => kinds.test(kind))) || [];
      return name ? <span class={`token-${name}`}>{piece}</span> : piece || null;
    });
    return isChanged ? <mark>{pieces}</mark> : pieces;
  });
}
