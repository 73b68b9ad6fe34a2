import { findByLibrary } from './library-rules.js';
import { type Match, rangeOf } from './match.js';
import { isHarmless } from './values.js';

/** The shapes that the library lacks. */
const SHAPES: [kind: Match['kind'], what: string, pattern: RegExp][] = [
  ['token', 'an API key', /\b(?:sk-ant-(?:oat|ort|admin)\d\d-|glpat-|[sr]k_live_)[\w-]{16,}/g],
  ['token', 'an API key', /\b(?:AIza[\w-]{35}|tk_[a-z\d]{29})(?![\w-])/g],
  ['token', 'a webhook', /discord(?:app)?\.com\/api\/webhooks\/(?<secret>\d+\/[\w-]{20,})/g],
  ['guess', 'an API key', /(?<![\w-])sk-(?:ant-[\w-]{8,}|(?=[\w-]{0,40}\d)[\w-]{20,})/g],
  ['guess', 'a JWT', /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/g],
  [
    'guess',
    'an HTTP credential',
    /(?:\bBearer(?= \S{16})|authorization["']? ?[:=,] ?["']?(?:basic|bearer|token)) (?<secret>[\w.~+/-]{8,}=*)/gi,
  ],
  ['guess', 'a password in a URL', /:\/\/[^\s:/@]{0,128}:(?<secret>[^\s/@]{1,256})(?=@)/g],
  // Output and diffs often have only the start of a private key, or only its middle.
  [
    'guess',
    'a private key',
    /PRIVATE KEY(?: BLOCK)?-----(?:\s|\\n){1,20}(?<secret>[A-Za-z\d+/]{16}[A-Za-z\d+/=\r\n]*)/g,
  ],
];

/** Lines of base64 as a PEM file has them, with the header that they follow, if they follow one. */
const PEM_BODY =
  /(?:-----BEGIN (?<kind>[A-Z\d ]{1,40})-----(?:\r?\n(?:[ +-]?\w+: .{0,80})?){1,4})?^(?<secret>(?:[ +-]?[ \t]{0,16}[A-Za-z\d+/]{64}(?:[A-Za-z\d+/]{6})?\r?(?:\n|$)){1,1000}(?:.{1,80}(?=\r?\n.{0,20}-----END))?)/gm;

/** A text that holds any of those shapes has one of these. Compiling all the patterns would slow every command. */
const MAY_HOLD_SHAPE =
  /sk-|glpat-|k_live_|aiza|tk_|discord|eyj|bearer|authorization|:\/\/|private key|[a-z\d+/]{64}/i;

/** Finds the secrets that can be recognised by their shape. */
export function findShapes(text: string): Match[] {
  const found = [...findByLibrary(text), ...(MAY_HOLD_SHAPE.test(text) ? findOwnShapes(text) : [])];
  return found.filter(({ start, end }) => !isHarmless(text.slice(start, end)));
}

function findOwnShapes(text: string): Match[] {
  const found: Match[] = [];
  for (const [kind, what, pattern] of SHAPES)
    for (const it of text.matchAll(pattern)) found.push({ ...rangeOf(it), kind, what });
  for (const it of text.matchAll(PEM_BODY)) {
    const { kind = 'PRIVATE', secret = '' } = it.groups ?? {};
    if (kind.includes('PRIVATE') && /[G-Z]/.test(secret) && /[g-z]/.test(secret))
      found.push({ ...rangeOf(it), kind: 'fragment', what: 'a block of base64' });
  }
  return found;
}
