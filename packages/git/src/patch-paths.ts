const ESCAPES: Record<string, string> = { t: '\t', n: '\n', '"': '"', '\\': '\\' };

/** The path in a `diff --git` line. Both of its halves name the same file, unless a later line says that it was renamed. */
export function pathOfHeader(header: string): string {
  const both = header.replace(/^diff --git /, '');
  return unquotePath(both.slice((both.length + 1) / 2)).slice('b/'.length);
}

export function unquotePath(name: string): string {
  if (!name.startsWith('"')) return name;
  return name.slice(1, -1).replace(/\\(\d{3}|.)/g, (_, escape: string) => ESCAPES[escape] ?? '');
}
