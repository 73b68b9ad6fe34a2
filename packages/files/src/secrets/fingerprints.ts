import { appendFileSync } from 'node:fs';
import { digestText } from '../digest.js';
import { readText } from '../read-text.js';
import { PRIVATE } from '../write-atomic.js';

/** A fingerprint recognises a secret in text, but the secret cannot be recovered from it. */
interface Fingerprint {
  length: number;
  /** A few bits of a rolling hash. Only the rare stretch of text that matches them needs a full digest. */
  hashBits: number;
  salt: string;
  digest: string;
}

const LINE = /^(\d+) (\d+) (\w+) (\S+)$/gm;
const BASE = 0x01000193;
const KEPT_HASH_BITS = 12;

/** The secrets that have been met, so that a process which lacks one can still mask it. The file holds one fingerprint a line. */
export class Fingerprints {
  readonly #path: string;
  /** The fingerprints whose secret this process has not seen. */
  #unsolved: Fingerprint[];
  readonly #stored = new Set<string>();

  constructor(path: string) {
    this.#path = path;
    this.#unsolved = Array.from(
      (readText(path) ?? '').matchAll(LINE),
      ([, length, hashBits, salt = '', digest = '']) => ({
        length: Number(length),
        hashBits: Number(hashBits),
        salt,
        digest,
      }),
    );
  }

  get isEmpty(): boolean {
    return this.#unsolved.length === 0;
  }

  /** Stops searching for a secret that the caller looks for itself. */
  forget(secret: string): void {
    const others = this.#unsolved.filter((it) => !matches(it, secret));
    if (others.length < this.#unsolved.length) this.#stored.add(secret);
    this.#unsolved = others;
  }

  /** The remembered secrets that a text holds. */
  findIn(text: string): string[] {
    return this.#unsolved.flatMap((it) => search(text, it) ?? []);
  }

  remember(secret: string): void {
    if (this.#stored.has(secret)) return;
    const salt = crypto.randomUUID().replaceAll('-', '');
    const hash = secret.split('').reduce((sum, unit) => roll(sum, unit.charCodeAt(0)), 0);
    const line = `${secret.length} ${topBitsOf(hash)} ${salt} ${digestText(salt + secret)}\n`;
    try {
      appendFileSync(this.#path, line, { mode: PRIVATE });
      this.#stored.add(secret);
    } catch {
      // The current text is masked anyway. If the disk is full, the next write to the journal ends the run.
    }
  }
}

function matches({ length, salt, digest }: Fingerprint, text: string): boolean {
  return text.length === length && digestText(salt + text) === digest;
}

/** A Rabin-Karp search, with the digest in place of the final comparison. */
function search(text: string, fingerprint: Fingerprint): string | undefined {
  const { length, hashBits } = fingerprint;
  if (text.length < length) return undefined;
  let weight = 1;
  for (let count = 0; count < length; count += 1) weight = Math.imul(weight, BASE);
  for (let end = 1, hash = 0; end <= text.length; end += 1) {
    hash = roll(hash, text.charCodeAt(end - 1));
    if (end > length) hash = (hash - Math.imul(weight, text.charCodeAt(end - length - 1))) | 0;
    if (end < length || topBitsOf(hash) !== hashBits) continue;
    const found = text.slice(end - length, end);
    if (matches(fingerprint, found)) return found;
  }
  return undefined;
}

function roll(hash: number, unit: number): number {
  return (Math.imul(hash, BASE) + unit) | 0;
}

function topBitsOf(hash: number): number {
  return hash >>> (32 - KEPT_HASH_BITS);
}
