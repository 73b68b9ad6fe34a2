import { printable } from '@ci/files/internal';
import { redact } from '../output/print.js';

// A page is made to be shared, so it goes further than the terminal does: a telling name is enough.

const SECRET_FILE =
  /(^|\/)(\.env(\.(?!example$|sample$|template$)[^/]*)?|\.npmrc|\.netrc|id_(rsa|dsa|ecdsa|ed25519)|[^/]*\.(env|pem|key|p12|pfx))$/;

const NAME = String.raw`(?:(?:api|private|access|signing)[_-]?key|secret|token|passw(?:or)?d)\w{0,20}`;
const IS = String.raw`["']?(?:: ?\w{1,20})? {0,20}(?::=|=>|[:=]) {0,20}`;
const QUOTED = new RegExp(String.raw`(${NAME}${IS}["'\x60])(?!\$\{)[^\s"'\x60]{8,}`, 'gi');
/** Without quotes it could be code, so it must have a digit. */
const BARE = new RegExp(
  String.raw`((?:${NAME}|_key)${IS})(?=[\w+/=-]{0,200}\d)[\w+/=-]{8,}(?=\s|$)`,
  'gi',
);

/** A line from the middle of a PEM block. */
const KEY_LINE = /^[ +-](?=.*[a-z])(?=.*[A-Z])[A-Za-z0-9+/]{64}$/m;

export function maskSecrets(text: string): string {
  return redact(text).replace(QUOTED, '$1[redacted]').replace(BARE, '$1[redacted]');
}

export function holdsSecrets(path: string, patch: string): boolean {
  return SECRET_FILE.test(path) || KEY_LINE.test(patch);
}

/** JSON in which no text holds a secret, or a character that would make it read otherwise than it is. */
export function toSafeJson(value: unknown): string {
  return JSON.stringify(value, (_key, item: unknown) =>
    typeof item === 'string' ? maskSecrets(printable(item)) : item,
  );
}
