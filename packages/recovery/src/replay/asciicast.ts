import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { IterateError, isRecord } from '@ci/schema';
import type { Size, TerminalEvent } from '../terminal.js';

export type TimedEvent = [timeMs: number, event: TerminalEvent | undefined];

export interface Header {
  version: number;
  size: Size;
  durationMs: number;
}

/**
 * The cap on columns and rows. It fits any real terminal, and keeps a bad file from filling the
 * memory.
 */
const MAX_SIDE = 2000;

/** The header of an asciicast of version 2 or 3, if the text begins with one. */
export function readHeader(start: string, path: string): Header | undefined {
  const header = parse(start.split('\n')[0] ?? '');
  if (!isRecord(header) || header.version === undefined) return undefined;
  const { version, duration, term, width, height } = header;
  const size = isRecord(term) ? toSize(term.cols, term.rows) : toSize(width, height);
  if ((version === 2 || version === 3) && size)
    return { version, size, durationMs: typeof duration === 'number' ? duration * 1000 : 0 };
  throw new IterateError(
    'INVALID_RECORDING',
    `${path} is not an asciicast of version 2 or 3, with a size`,
    {
      hint: 'Convert it with "asciinema convert", or give a raw log of the terminal.',
    },
  );
}

/**
 * Yields an asciicast's events, each with its time from the start. A truncated last line is
 * dropped.
 */
export async function* readCast(path: string, { version }: Header): AsyncGenerator<TimedEvent> {
  let [number, timeMs, damaged] = [0, 0, 0];
  for await (const line of createInterface({
    input: createReadStream(path),
    crlfDelay: Number.POSITIVE_INFINITY,
  })) {
    number += 1;
    if (number === 1 || /^\s*(#|$)/.test(line)) continue;
    if (damaged) {
      throw new IterateError('INVALID_RECORDING', `${path}:${damaged} is not an asciicast event`, {
        hint: 'Each line after the first must be [time, code, data]. Remove or mend that one.',
      });
    }
    const fields = parse(line);
    const [time, code, data] = Array.isArray(fields) ? (fields as unknown[]) : [];
    if (typeof time !== 'number' || typeof data !== 'string') {
      damaged = number;
      continue;
    }
    timeMs = time * 1000 + (version === 3 ? timeMs : 0);
    yield [timeMs, toEvent(code, data)];
  }
}

function toEvent(code: unknown, data: string): TerminalEvent | undefined {
  if (code === 'o') return { type: 'output', data };
  if (code === 'i') return { type: 'keys', data };
  if (code === 'x') return { type: 'exit', code: Number(data) };
  const [cols, rows] = data.split('x').map(Number);
  const size = code === 'r' ? toSize(cols, rows) : undefined;
  return size && { type: 'resize', ...size };
}

function toSize(cols: unknown, rows: unknown): Size | undefined {
  const isSide = (it: unknown): it is number =>
    Number.isInteger(it) && Number(it) > 1 && Number(it) <= MAX_SIDE;
  return isSide(cols) && isSide(rows) ? { cols, rows } : undefined;
}

function parse(line: string): unknown {
  try {
    return JSON.parse(line.replace(/^\ufeff/, ''));
  } catch {
    return undefined;
  }
}
