import type { Hash } from 'node:crypto';
import { closeSync, constants, lstatSync, openSync, readlinkSync, readSync } from 'node:fs';
import { errorCode } from '@ci/schema';
import { statIfPresent } from './read-text.js';

const CHUNK_BYTES = 64 * 1024;

/** Loading `node:crypto` takes a tenth of a short command's time, so it is loaded only when needed. */
function sha256(): Hash {
  return process.getBuiltinModule('node:crypto').createHash('sha256');
}

/** A short hash of the text, in hexadecimal. */
export function digestText(text: string): string {
  return sha256().update(text).digest('hex').slice(0, 32);
}

/** A digest of a file's content, execute bit and link target. Undefined if there is no file. */
export function digestFile(path: string): string | undefined {
  try {
    const isLink = lstatSync(path).isSymbolicLink();
    const stats = statIfPresent(path);
    if (!stats?.isFile()) return isLink ? digestText(readlinkSync(path)) : undefined;
    const hash = sha256().update(isLink ? readlinkSync(path) : '');
    const chunk = Buffer.allocUnsafe(Math.min(stats.size + 1, CHUNK_BYTES));
    const file = openSync(path, 'r');
    for (let size = readSync(file, chunk); size > 0; size = readSync(file, chunk)) {
      hash.update(chunk.subarray(0, size));
    }
    closeSync(file);
    return hash.digest('hex').slice(0, 32) + (stats.mode & constants.S_IXUSR ? '+x' : '');
  } catch (error) {
    const code = errorCode(error);
    return code === 'ENOENT' || code === 'ENOTDIR' ? undefined : `unreadable: ${code}`;
  }
}

const DURATION = /(\d[\d.,]*)\s?([nµum]?s|secs?|seconds?|m|mins?|minutes?|milliseconds?)\b/;
const MAX_DURATIONS = 20;

/** Matches the parts of output that differ between two runs of a command that fails in the same way. */
const INCIDENTAL = new RegExp(
  [
    // Durations, with a unit or after a word for one.
    DURATION,
    /(?:duration|elapsed|time|took|seed|pid)\w*[\s:="]+\d[\d.]*/,
    // Dates, times of day, timestamps, addresses and ids.
    /\d{4}-\d\d-\d\d(?:T[\w:.+]+)?|\d\d?:\d\d:\d\d|\d{8,}|\b0x[\da-f]+|\b[\da-f-]{16,}\b/,
    // The folders of absolute paths, which are often temporary.
    /(?<![\w.])\/[^\s:'"]*\//,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gi',
);

const TELLS_OF_FAILURE = /error|fail|not ok|assert|expected|actual|panic|[✖×]|!==/i;

/** A digest of a failed command's output that leaves out timings, and the order in which parallel tests ended. */
export function digestFailure(output: string): string {
  // Where long output is cut off depends on the timings in it, so only its last lines are used.
  const whole = output.startsWith('…') ? output.split('\n').slice(-50) : output.split('\n');
  const lines = whole.map((line) => line.replace(INCIDENTAL, '').replace(/[\s()]+/g, ''));
  return digestText(lines.sort().join('\n'));
}

/** Whether a command fails as it did before: every line of the earlier output that tells of a failure is still there. */
export function isSameFailure(before: string, after: string): boolean {
  const linesOf = (output: string): string[] =>
    output
      .split('\n')
      .filter((line) => TELLS_OF_FAILURE.test(line) && !/\bpass/i.test(line))
      .map((line) => line.replace(INCIDENTAL, '').replace(/[\s()]+|^\W*(not ok )?\d+/g, ''));
  const [was, is] = [
    linesOf(
      before.startsWith('…') ? before.slice(before.indexOf('\n', before.length / 2)) : before,
    ),
    new Set(linesOf(after)),
  ];
  return was.length > 0
    ? was.every((line) => is.has(line))
    : digestFailure(before) === digestFailure(after);
}

/** The last few durations that a command's output names, in milliseconds. {@link digestFailure} leaves these out. */
export function listDurations(output: string): number[] {
  const units = { ns: 1e-6, µs: 1e-3, us: 1e-3, ms: 1, mil: 1, m: 60_000, s: 1000 };
  return Array.from(output.matchAll(new RegExp(DURATION, 'g')), ([, amount = '', unit = '']) => {
    const [, ms = 1] = Object.entries(units).find(([start]) => unit.startsWith(start)) ?? [];
    return Number.parseFloat(amount.replaceAll(',', '')) * ms;
  }).slice(-MAX_DURATIONS);
}
