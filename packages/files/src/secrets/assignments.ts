import { type Match, rangeOf } from './match.js';
import { isHarmless, looksRandom } from './values.js';

/** In code, a token or a key is usually a word. So for these names, only a value that looks random counts. */
const WEAK_WORD = /token|(?<!pub|public)[_-]key|(?<=api|access|signing|private|secret)key/i;
const STRONG_WORD = /passw(?:or)?d|passphrase|(?<![a-z])(?:pass|pwd)|secret/i;

/** Matches `name = "value"`, `name: value` and the like, where the name ends in such a word. */
const ASSIGNMENT = new RegExp(
  [
    `(?<name>${STRONG_WORD.source}|${WEAK_WORD.source})(?:_(?:key|base|value|prod|live|\\d)){0,2}`,
    String.raw`(?<operator>["']?(?:: ?\w{1,20})? {0,20}(?::=|=>|[:=]) {0,20})(?<quote>["'\x60])?`,
    String.raw`(?<secret>[^\s"'\x60;,=][^\s"'\x60;,]{7,500})`,
  ].join(''),
  'gi',
);

/** A call, an index, a member, a type, a variable of several words, or a URL. */
const CODE =
  /^[\w$@!&*?.:-]*[([{<]|[)\]}>]$|^[a-z_$@][\w$]*((\??\.|::|->)[a-z_$][\w$]*)+!?$|^\w+:\/\//i;
const IDENTIFIER =
  /^_?[a-z]+\d{0,3}(?:(?:[A-Z][a-z]+|_[a-z]+)\d{0,3})+$|^(?:[A-Z][a-z]+\d{0,3}){2,}$|^[A-Z]+(_[A-Z\d]+)+$/;

/** Finds the values that a text assigns to a name such as `password`. */
export function findAssignments(text: string): Match[] {
  // Compiling the pattern would slow every command.
  if (!/pass|pwd|secret|token|key/i.test(text)) return [];
  return Array.from(text.matchAll(ASSIGNMENT))
    .filter((it) => assignsSecret(it.groups ?? {}, () => isKeyOfLine(text, it)))
    .map((it) => ({ ...rangeOf(it), kind: 'guess', what: 'a secret that is assigned' }));
}

function assignsSecret(
  { name = '', operator = '', quote, secret = '' }: Partial<Record<string, string>>,
  isKey: () => boolean,
): boolean {
  if (isHarmless(secret) || (!quote && CODE.test(secret))) return false;
  if (looksRandom(secret)) return !IDENTIFIER.test(secret) && !secret.includes('://');
  if (WEAK_WORD.test(name)) return false;
  if (!quote && (IDENTIFIER.test(secret) || operator.includes(' ='))) return false;
  // In prose, a word after a colon is only the next word.
  if (!quote && operator.includes(':') && /^[a-z.-]+$/i.test(secret) && !isKey()) return false;
  // A value that itself has a word such as `secret` is a label or a variable's name, unless it has a digit.
  return /\d/.test(secret) || !(STRONG_WORD.test(secret) || WEAK_WORD.test(secret));
}

/** Whether an assignment is all of its line, as in YAML. */
function isKeyOfLine(text: string, { 0: whole, index }: RegExpExecArray): boolean {
  const [before, after] = [
    text.slice(Math.max(0, index - 80), index),
    text.slice(index + whole.length, index + whole.length + 80),
  ];
  return /(^|\n)[ \t+-]*[\w.]*$/.test(before) && /^[ \t\r]*(#|\n|$)/.test(after);
}
