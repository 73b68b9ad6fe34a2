import { readSync } from 'node:fs';
import type { Size } from '../terminal.js';

/**
 * The size used for a raw log, which does not record its terminal's size. The client positions all
 * text itself, so a larger terminal shows the same screen.
 */
export const RAW_LOG_SIZE: Size = { cols: 400, rows: 150 };

const TAIL_BYTES = 256 * 1024;
const AROUND_BOX_BYTES = 32 * 1024;
const RULE = Buffer.from('─'.repeat(20));
const CLEAR = '\x1b[2J';
const ESCAPE = 0x1b;

/**
 * Reads as much of a raw log as is needed to draw its last screen. The client redraws only what
 * changes, so if the prompt box was last drawn before the log's tail, that earlier part is returned
 * first.
 */
export function readLastScreen(file: number, size: number): Buffer[] {
  const start = Math.max(size - TAIL_BYTES, 0);
  const tail = readRange(file, start, size);
  if (start === 0) return size > 0 ? [tail] : [];
  if (tail.includes(CLEAR)) return [tail.subarray(tail.lastIndexOf(CLEAR))];
  const boxAt = tail.includes(RULE, AROUND_BOX_BYTES)
    ? undefined
    : findLastRule(file, start + AROUND_BOX_BYTES);
  const box =
    boxAt === undefined
      ? []
      : [
          readRange(
            file,
            Math.max(boxAt - AROUND_BOX_BYTES, 0),
            Math.min(boxAt + AROUND_BOX_BYTES, start),
          ),
        ];
  // Each piece begins with an escape, which also ends a sequence that the one before left open.
  return [...box, tail].map((piece) => piece.subarray(Math.max(piece.indexOf(ESCAPE), 0)));
}

export function readRange(file: number, start: number, end: number): Buffer {
  const buffer = Buffer.allocUnsafe(Math.max(end - start, 0));
  return buffer.subarray(0, readSync(file, buffer, 0, buffer.length, start));
}

function findLastRule(file: number, before: number): number | undefined {
  const buffer = Buffer.allocUnsafe(TAIL_BYTES + RULE.length);
  for (let end = before; end > 0; end -= TAIL_BYTES) {
    const start = Math.max(end - TAIL_BYTES, 0);
    const length = readSync(file, buffer, 0, end - start + RULE.length, start);
    const at = buffer.subarray(0, length).lastIndexOf(RULE);
    if (at >= 0) return start + at;
  }
  return undefined;
}
