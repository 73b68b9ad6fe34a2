export interface LineReader {
  push(chunk: Buffer): void;
  /** Emits the last line, if it has no trailing newline. */
  end(): void;
}

interface Limits {
  /** A JSON string is cut off after about this many bytes. */
  stringBytes: number;
  /** A line that is still longer than this after its strings are cut is skipped entirely. */
  lineBytes: number;
}

const NEWLINE = 0x0a;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const LETTER_U = 0x75;

/**
 * Splits a byte stream into lines of JSON, wherever its chunks begin and end. Long strings are
 * shortened as they stream by, so that a huge line costs no memory and still parses to the same
 * structure.
 */
export function createLineReader(
  { stringBytes, lineBytes }: Limits,
  onLine: (line: string) => void,
): LineReader {
  let line = Buffer.allocUnsafe(1024);
  let size = 0;
  /** The length of the string so far, or -1 outside one. */
  let inString = -1;
  /** -1 just after a backslash; otherwise how many digits of `\uXXXX` are still to come. */
  let escape = 0;
  let isDropping = false;

  function end(): void {
    const text = size <= lineBytes ? line.toString('utf8', 0, size) : '';
    size = 0;
    inString = -1;
    escape = 0;
    isDropping = false;
    if (text !== '') onLine(text);
  }

  function push(chunk: Buffer): void {
    for (let at = 0; at < chunk.length; at += 1) {
      const byte = chunk[at] as number;
      if (byte === NEWLINE) {
        end();
        continue;
      }
      if (inString < 0) inString = byte === QUOTE ? 0 : -1;
      else if (escape !== 0) escape = escape > 0 ? escape - 1 : byte === LETTER_U ? 4 : 0;
      else if (byte === QUOTE) {
        inString = -1;
        isDropping = false;
      } else {
        // Only here, outside an escape, can a string be cut and stay valid.
        isDropping ||= inString >= stringBytes;
        if (byte === BACKSLASH) escape = -1;
      }
      if (isDropping) continue;
      if (inString >= 0) inString += 1;
      if (size === line.length && size < lineBytes) line = Buffer.concat([line], 2 * size);
      if (size < lineBytes) line[size] = byte;
      size += 1;
    }
  }

  return { push, end };
}
