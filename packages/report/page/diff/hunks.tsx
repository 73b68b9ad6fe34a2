import { diffWordsWithSpace, parsePatch } from 'diff';
import type { ComponentChildren, VNode } from 'preact';
import { memo } from 'preact/compat';
import { highlight, type Token } from './highlight.js';

const MAX_WORD_EDITS = 12;

/** The kinds of token that have a colour, by the class that gives it. */
const CLASSES = Object.entries({
  comment: /comment|prolog|doctype/,
  string: /string|char|regex|attr-value|scalar/,
  keyword: /keyword|tag|atrule|selector|directive|important/,
  literal: /number|boolean|constant|null|property|^key$|attr-name|symbol/,
  name: /function|class-name|builtin|macro|annotation|decorator/,
});

/** The lines of one file's patch. */
export const Hunks = memo(function Hunks({ path, patch }: { path: string; patch: string }): VNode {
  try {
    const rows = (parsePatch(patch)[0]?.hunks ?? []).flatMap((hunk, index) => [
      index > 0 && (
        <tr class="gap">
          <td colSpan={4}>⋯</td>
        </tr>
      ),
      rowsOf(path, hunk),
    ]);
    return (
      <table class="diff">
        <tbody>{rows}</tbody>
      </table>
    );
  } catch {
    return <pre tabIndex={0}>{patch}</pre>;
  }
});

function rowsOf(
  path: string,
  hunk: { oldStart: number; newStart: number; lines: string[] },
): VNode[] {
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
    return (
      <tr class={sign === '+' ? 'added' : sign === '-' ? 'removed' : undefined}>
        <td>{sign !== '+' && hunk.oldStart + before++}</td>
        <td>{sign !== '-' && hunk.newStart + after++}</td>
        <td>{sign}</td>
        <td>{renderTokens(tokens, findChangedWords(lines, index))}</td>
      </tr>
    );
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
