import { appendFileSync } from 'node:fs';
import { digestText } from './digest.js';
import { readText } from './read-text.js';
import { createRedactor, type Redact } from './redact.js';
import { MASK, secretsIn } from './secret-rules.js';

/** A fingerprint recognises a secret in text, but the secret cannot be recovered from it. */
interface Fingerprint {
  length: number;
  /**
   * A few bits of a rolling hash. Only the rare stretch of text that matches them needs a full
   * digest.
   */
  hashBits: number;
  salt: string;
  digest: string;
}

const LINE = /^(\d+) (\d+) (\w+) (\S+)$/gm;
const BASE = 0x01000193;
const KEPT_HASH_BITS = 12;

/**
 * Like {@link createRedactor}, but it remembers each secret of `env` that it finds in text.
 * Every later redactor with the same `path` masks that secret too, whatever its own environment.
 * The file holds one fingerprint a line.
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
    ([, length, hashBits, salt = '', digest = '']) => ({
      length: Number(length),
      hashBits: Number(hashBits),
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
      `${secret.length} ${topBitsOf(hash)} ${salt} ${digestText(salt + secret)}\n`,
      {
        mode: 0o600,
      },
    );
  } catch {
    // The current text is masked anyway. If the disk is full, the next write to the journal ends
    // the run.
  }
}

function matches({ length, salt, digest }: Fingerprint, text: string): boolean {
  return text.length === length && digestText(salt + text) === digest;
}

/** A Rabin-Karp search, with the digest in place of the final comparison. */
function maskMatches(text: string, fingerprint: Fingerprint): string {
  const { length, hashBits } = fingerprint;
  let weight = 1;
  for (let count = 0; count < length; count += 1) weight = Math.imul(weight, BASE);
  for (let end = 1, hash = 0; end <= text.length; end += 1) {
    hash = roll(hash, text.charCodeAt(end - 1));
    if (end > length) hash = (hash - Math.imul(weight, text.charCodeAt(end - length - 1))) | 0;
    if (end < length || topBitsOf(hash) !== hashBits) continue;
    const found = text.slice(end - length, end);
    if (matches(fingerprint, found)) return text.replaceAll(found, MASK);
  }
  return text;
}

function roll(hash: number, unit: number): number {
  return (Math.imul(hash, BASE) + unit) | 0;
}

function topBitsOf(hash: number): number {
  return hash >>> (32 - KEPT_HASH_BITS);
}
