/** A stretch of a text. */
export interface Range {
  start: number;
  end: number;
}

/** A secret in a text. */
export interface Match extends Range {
  /**
   * How it was recognised: as a `value` that is known, as a `token` with a well-known shape, or by a `guess` from
   * what surrounds it. A `fragment` may be the middle of a private key, or of a public one.
   */
  kind: 'value' | 'token' | 'guess' | 'fragment';
  /** What it is, for people, as in `the value of API_KEY`. */
  what: string;
  /** A known value as it is written without any encoding. */
  plain?: string;
}

/** Where a pattern matches. If the pattern has a group named `secret`, that group must end the match, and is the range. */
export function rangeOf({ 0: whole, index, groups }: RegExpExecArray): Range {
  const end = index + whole.length;
  return { start: end - (groups?.secret ?? whole).length, end };
}

/** Replaces each line of each range, so that the text keeps its number of lines. */
export function replaceRanges(text: string, ranges: Range[], replacement: string): string {
  const merged: Range[] = [];
  for (const { start, end } of ranges.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  const parts = merged.map(
    ({ start, end }, at) =>
      text.slice(merged[at - 1]?.end ?? 0, start) +
      text.slice(start, end).replace(/[^\r\n]+/g, replacement),
  );
  return parts.join('') + text.slice(merged.at(-1)?.end ?? 0);
}
