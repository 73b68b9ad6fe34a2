import type { Range } from './match.js';
import { decodeUrl } from './variables.js';

interface Escaping {
  /** Matches the escape of one character. */
  pattern: RegExp;
  decode(this: void, escape: string): string;
}

/** A text has many ways to escape a value, so the text is decoded, and the value is left as it is. */
const ESCAPINGS: Escaping[] = [
  { pattern: /%[\da-f]{2}(?:%[89ab][\da-f]){0,3}/gi, decode: decodeUrl },
  {
    pattern: /\\(?:u[\da-fA-F]{4}|["\\/bfnrt])/g,
    decode: (escape) => JSON.parse(`"${escape}"`) as string,
  },
  // The line breaks with which programs wrap base64.
  { pattern: /\r?\n(?<=[A-Za-z\d+/]{60}\r?\n)/g, decode: () => '' },
  // The same in a patch, whose lines begin with a sign.
  { pattern: /\r?\n(?<=[A-Za-z\d+/]{60}\r?\n)[ +-]/g, decode: () => '' },
];

/** The forms in which to look for a value: as it is, as a form field has its spaces, and in base64. */
export function formsOf(value: string): string[] {
  const bytes = Buffer.from(value);
  // Base64 encodes three bytes at a time, so a value has three forms. The characters at its edges depend on its
  // neighbours too, and are left off.
  const inBase64 = [0, 1, 2].flatMap((offset) => {
    const padded = Buffer.concat([Buffer.alloc(offset), bytes]);
    const [from, to] = [Math.ceil((offset * 4) / 3), Math.floor((padded.length * 4) / 3)];
    return [padded.toString('base64'), padded.toString('base64url')].map((it) =>
      it.slice(from, to),
    );
  });
  return [...new Set([value, value.replaceAll(' ', '+'), ...inBase64])];
}

/** Calls `find` on the text, and on each of its decodings. All ranges are returned as those of the text itself. */
export function findDecoded<Found extends Range>(
  text: string,
  find: (text: string) => Found[],
): Found[] {
  const escaped = ESCAPINGS.flatMap((escaping) => {
    const decoded = text.replace(escaping.pattern, escaping.decode);
    const found = decoded.length === text.length ? [] : find(decoded);
    if (found.length === 0) return [];
    const offsets = mapOffsets(text, escaping);
    return found.map((it) => ({ ...it, start: offsets[it.start] ?? 0, end: offsets[it.end] ?? 0 }));
  });
  return find(text).concat(escaped);
}

/** For each offset in the decoded text, the offset in the text itself. */
function mapOffsets(text: string, { pattern, decode }: Escaping): Uint32Array {
  const offsets = new Uint32Array(text.length + 1);
  let [from, to] = [0, 0];
  for (const { 0: escape, index } of text.matchAll(pattern)) {
    while (from < index) offsets[to++] = from++;
    const { length } = decode(escape);
    offsets.fill(index, to, to + length);
    [from, to] = [from + escape.length, to + length];
  }
  while (from <= text.length) offsets[to++] = from++;
  return offsets;
}
