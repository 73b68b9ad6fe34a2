import { appendFileSync } from 'node:fs';
import { digestText } from './digest.js';
import { readText } from './read-text.js';
import { createRedactor, type Redact } from './redact.js';
import { MASK, secretsIn } from './secret-rules.js';

/** What recognises a secret in text, and cannot give it back. */
interface Fingerprint {
  length: number;
  /** A few bits of a rolling hash, so that only a rare stretch of text needs its digest taken. */
  sieve: number;
  salt: string;
  digest: string;
}

const LINE = /^(\d+) (\d+) (\w+) (\S+)$/gm;
const BASE = 0x01000193;
const SIEVE_BITS = 12;

/**
 * Like {@link createRedactor}, but a secret of `env` that it meets in text stays masked for every later
 * redactor of the same file, whatever its environment. The file holds a fingerprint of each, one a line.
 */
export function createRememberingRedactor(env: NodeJS.ProcessEnv, path: string): Redact {
  const redact = createRedactor(env);
  const secrets = secretsIn(env);
  const known = readFingerprints(path);
  const unseen = new Set(secrets.filter((secret) => !known.some((it) => matches(it, secret))));
  const absent = known.filter((it) => !secrets.some((secret) => matches(it, secret)));
  return (text) => {
    for (const secret of unseen) {
      if (!text.includes(secret)) continue;
      unseen.delete(secret);
      remember(secret, path);
    }
    return redact(absent.reduce(maskMatches, text));
  };
}

function readFingerprints(path: string): Fingerprint[] {
  return Array.from(
    (readText(path) ?? '').matchAll(LINE),
    ([, length, sieve, salt = '', digest = '']) => ({
      length: Number(length),
      sieve: Number(sieve),
      salt,
      digest,
    }),
  ).sort((a, b) => b.length - a.length);
}

function remember(secret: string, path: string): void {
  const salt = crypto.randomUUID().replaceAll('-', '');
  const hash = secret.split('').reduce((sum, unit) => roll(sum, unit.charCodeAt(0)), 0);
  try {
    appendFileSync(
      path,
      `${secret.length} ${sieveOf(hash)} ${salt} ${digestText(salt + secret)}\n`,
      {
        mode: 0o600,
      },
    );
  } catch {
    // This text is masked all the same. A full disk ends a run when its journal meets it.
  }
}

function matches({ length, salt, digest }: Fingerprint, text: string): boolean {
  return text.length === length && digestText(salt + text) === digest;
}

/** A Rabin-Karp search, with the digest in place of the final comparison. */
function maskMatches(text: string, fingerprint: Fingerprint): string {
  const { length, sieve } = fingerprint;
  let weight = 1;
  for (let count = 0; count < length; count += 1) weight = Math.imul(weight, BASE);
  for (let end = 1, hash = 0; end <= text.length; end += 1) {
    hash = roll(hash, text.charCodeAt(end - 1));
    if (end > length) hash = (hash - Math.imul(weight, text.charCodeAt(end - length - 1))) | 0;
    if (end < length || sieveOf(hash) !== sieve) continue;
    const found = text.slice(end - length, end);
    if (matches(fingerprint, found)) return text.replaceAll(found, MASK);
  }
  return text;
}

function roll(hash: number, unit: number): number {
  return (Math.imul(hash, BASE) + unit) | 0;
}

function sieveOf(hash: number): number {
  return hash >>> (32 - SIEVE_BITS);
}
