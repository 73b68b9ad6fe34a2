export interface LineReader {
  push(chunk: Buffer): void;
  /** Hands over a last line that has no end. */
  end(): void;
}

const NEWLINE = 0x0a;

/** Cuts bytes into lines, wherever the reads fell. A line past `mostBytes` is skipped whole. */
export function createLineReader(mostBytes: number, onLine: (line: string) => void): LineReader {
  let parts: Buffer[] = [];
  let size = 0;

  function add(part: Buffer): void {
    size += part.length;
    if (size <= mostBytes) parts.push(part);
    else parts = [];
  }

  function end(): void {
    const line = Buffer.concat(parts).toString();
    parts = [];
    size = 0;
    if (line !== '') onLine(line);
  }

  function push(chunk: Buffer): void {
    let start = 0;
    for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, start)) {
      add(chunk.subarray(start, at));
      end();
      start = at + 1;
    }
    add(chunk.subarray(start));
  }

  return { push, end };
}
