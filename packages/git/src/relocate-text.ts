/** From one checkout's top folder to another's. */
export interface Move {
  from: string;
  to: string;
}

/** Rewrites every path in a text that is `from`, or lies within it. */
export function relocateText(text: string, { from, to }: Move): string {
  if (!text.includes(from)) return text;
  const literal = from.replace(/[^\w/]/g, (it) => (it < '\x80' ? `\\${it}` : it));
  // A compiler's flag, as in `-I/path`, has its letter right before the path.
  return text.replace(
    new RegExp(`(?<=^|[^\\w.-]|(?:^|\\s)-\\w)${literal}(?![\\w.@+~-])`, 'g'),
    () => to,
  );
}
