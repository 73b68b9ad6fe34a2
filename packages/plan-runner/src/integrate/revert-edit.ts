import { type Change, diffChars, diffLines } from 'diff';

export interface TextEdit {
  before: string;
  after: string;
}

/** A span of one text, and what another text has in its place. */
interface Replacement {
  from: number;
  to: number;
  text: string;
}

/** Takes an edit back from a text that has been edited further. A part that a later edit has touched stays. Pure. */
export function revertEdit(current: string, { before, after }: TextEdit): string {
  const later = compare(after, current);
  let reverted = current;
  for (const { from, to, text } of compare(after, before).reverse()) {
    if (later.some((it) => it.from < to && from < it.to)) continue;
    const shift = later
      .filter((it) => it.to <= from)
      .reduce((sum, it) => sum + it.text.length - (it.to - it.from), 0);
    reverted = reverted.slice(0, from + shift) + text + reverted.slice(to + shift);
  }
  return reverted;
}

/** Compares lines, and then the characters of those that differ. */
function compare(one: string, other: string): Replacement[] {
  return toReplacements(diffLines(one, other), 0).flatMap((it) => {
    const parts = diffChars(one.slice(it.from, it.to), it.text, { maxEditLength: 2000 });
    return parts ? toReplacements(parts, it.from) : it;
  });
}

function toReplacements(parts: Change[], start: number): Replacement[] {
  const replacements: Replacement[] = [];
  let at = start;
  for (const { value, added, removed } of parts) {
    const from = at;
    if (!added) at += value.length;
    if (!added && !removed) continue;
    const last = replacements.at(-1)?.to === from ? replacements.pop() : undefined;
    replacements.push({
      from: last?.from ?? from,
      to: at,
      text: (last?.text ?? '') + (added ? value : ''),
    });
  }
  return replacements;
}
