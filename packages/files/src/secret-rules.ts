// What counts as a secret. Logs, the journal, the supervisor, notifications and reports all go by these rules.

export const MASK = '[redacted]';

const SECRET_VARIABLE =
  /(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASS|CREDENTIALS?)(_|$)|(PASSWORD|PASSPHRASE|SECRET|TOKEN|SSHPASS|_PWD|_AUTH|_PAT|_DSN|CONNECTION_STRING)$/i;
const NON_SECRET_VARIABLE = /_(FILE|PATH|DIR|ID|NAME)$|^GIT_CONFIG_KEY_|^(OLD|INIT)_PWD$/i;
const URL_PASSWORD = /(?<=:\/\/[^\s:/@]{0,128}:)[^\s/@]{1,256}(?=@)/g;

/** Masking a shorter value, such as `true` or `admin`, would garble ordinary text. */
const LONG_ENOUGH = /^(.{8,}|(?=.*\d)(?=.*[a-z]).{6,})$/is;
const MIN_LINE_LENGTH = 16;

/** Well-known kinds of token. Each pattern matches only what is to be masked. */
const TOKEN_PATTERNS = [
  /\bsk-(?:ant-[\w-]{8,}|[\w-]{32,})/g,
  /\b(?:gh[pousr]_|github_pat_|glpat-|npm_(?=[A-Za-z0-9]{36})|xox[abprs]-|[sr]k_live_)[\w-]{16,}/g,
  /\btk_[a-z0-9]{29}\b/g,
  /(?<=hooks\.slack\.com\/\w{1,12}\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]+/g,
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g,
  /\bAIza[\w-]{35}/g,
  /(?<=\bBearer )[\w.~+/-]{16,}=*/g,
  URL_PASSWORD,
  /-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)/g,
];

const EMAIL_ADDRESS = /\b[\w.+-]{1,64}@[\w-]{1,63}(\.[a-z][\w-]{1,62})+/gi;

const SECRET_WORD = /(?:api|private|access|signing|secret)[_-]?key|secret|token|passw(?:or)?d/i;

/** Matches `name = "value"`, `name: value` and the like, where the name has a word such as `secret`. */
const ASSIGNMENT = new RegExp(
  [
    `(?<word>${SECRET_WORD.source}|_key)(?<suffix>\\w{0,20})`,
    String.raw`(?<operator>["']?(?:: ?\w{1,20})? {0,20}(?::=|=>|[:=]) {0,20})`,
    String.raw`(?:(?<quote>["'\x60])(?<quoted>[^\s"'\x60]{8,500})|(?<bare>[\w+/=-]{8,500})(?=\s|$))`,
  ].join(''),
  'gi',
);

/** These suffixes, as in `token_type`, mean that the value describes a secret and is not one. */
const DESCRIPTIVE_SUFFIX =
  /^_?(s$|i[sz]|type|kind|label|name|id$|ur[il]|endpoint|path|file|dir|field|header|prefix|pattern|regex|count|length|limit|error|message|text|placeholder|hint)/i;
/** Matches a value that is no literal secret: a reference, a placeholder, a path or a URL. */
const NOT_A_LITERAL = /^(\$[{(a-z_]|[{<%[]|\.{0,2}\/\w+[/.]|\w+:\/\/)/i;
const IDENTIFIER =
  /^[a-z]+\d{0,3}(?:(?:[A-Z][a-z]{2,}|[_-][a-z]+)\d{0,3})+$|^(?:[A-Z][a-z]{2,}\d{0,3}){2,}$/;

const SECRET_FILE =
  /(^|\/)(\.env(\.(?!example$|sample$|template$)[^/]*)?|\.npmrc|\.netrc|id_(rsa|dsa|ecdsa|ed25519)|[^/]*\.(env|pem|key|p12|pfx))$/;
/** A line of a diff from the middle of a PEM block. */
const KEY_LINE = /^[ +-](?=.*[a-z])(?=.*[A-Z])[A-Za-z0-9+/]{64}$/m;

/**
 * The secrets in an environment, longest first. A multi-line secret is also listed line by line, as
 * a diff would show it.
 */
export function secretsIn(env: NodeJS.ProcessEnv): string[] {
  const secrets = Object.entries(env).flatMap(([name, value = '']) => {
    if (!SECRET_VARIABLE.test(name) || NON_SECRET_VARIABLE.test(name))
      return (value.match(URL_PASSWORD) ?? []).filter((it) => /[^a-z]/.test(it));
    const lines = value.split(/\r?\n/).map((line) => line.trim());
    return [
      value,
      ...lines.filter((line) => line.length >= MIN_LINE_LENGTH && !line.startsWith('-----')),
    ];
  });
  return [...new Set(secrets)]
    .filter((it) => LONG_ENOUGH.test(it))
    .sort((a, b) => b.length - a.length);
}

/**
 * Masks the secrets that can be recognised by their format, or by the name that they are assigned
 * to.
 */
export function maskByRules(text: string): string {
  const masked = TOKEN_PATTERNS.reduce((rest, shape) => rest.replace(shape, MASK), text);
  return masked.replace(ASSIGNMENT, (whole: string, ...rest: unknown[]) => {
    const parts = rest.at(-1) as Assignment;
    const value = parts.quoted ?? parts.bare ?? '';
    return assignsSecret(parts, value) ? whole.slice(0, -value.length) + MASK : whole;
  });
}

/**
 * Masks email addresses. A copy of the client's screen needs this, since it shows whose account is
 * in use.
 */
export function maskEmailAddresses(text: string): string {
  return text.replace(EMAIL_ADDRESS, MASK);
}

/**
 * Whether a file's whole diff should be left out, because masking might miss part of a secret in
 * it.
 */
export function holdsSecrets(path: string, patch: string): boolean {
  return SECRET_FILE.test(path) || KEY_LINE.test(patch);
}

type Assignment = Record<'word' | 'suffix' | 'operator', string> & {
  quoted?: string;
  bare?: string;
};

function assignsSecret({ word, suffix, operator, quoted }: Assignment, value: string): boolean {
  if (DESCRIPTIVE_SUFFIX.test(suffix) || NOT_A_LITERAL.test(value)) return false;
  const isInCode = quoted === undefined && operator !== '=';
  const hasDigitsAndLetters = /\d/.test(value) && /[a-z]/i.test(value);
  if (/^(token|_key)$/i.test(word)) {
    // In code a token or a key is usually a word, so only a value that looks random counts.
    const isMixedCase = value.length >= 20 && /([a-z][A-Z].*){4}/.test(value);
    return (hasDigitsAndLetters || isMixedCase) && !IDENTIFIER.test(value);
  }
  if (isInCode) return /\d/.test(value) && !IDENTIFIER.test(value);
  // A value that itself has a word such as `secret` is a label or a variable's name, unless it has
  // a digit.
  return /\d/.test(value) || (quoted !== undefined && suffix === '' && !SECRET_WORD.test(value));
}
