import { closeSync, fstatSync, openSync } from 'node:fs';
import { statIfPresent } from '@ci/files';
import { IterateError } from '@ci/schema';
import type { Detection } from '../detect/conditions.js';
import type { Rules } from '../detect/detect.js';
import { Observer } from '../detect/observer.js';
import { resolveSettings, rulesOf, type Settings } from '../settings.js';
import type { Size } from '../terminal.js';
import { type Header, readCast, readHeader, type TimedEvent } from './asciicast.js';
import { RAW_LOG_SIZE, readLastScreen, readRange } from './raw-log.js';

/** A change of state. */
export interface Moment extends Omit<Detection, 'conditions'> {
  /** The time from the start of the recording. A raw log has no times, so its only moment is at 0. */
  seconds: number;
}

/** What is detected at the end of a recording, and on the way there. */
export interface Replay extends Omit<Detection, 'conditions'> {
  timeline: Moment[];
  /** The last screen. */
  screen: string[];
}

/** How to replay a recording. The size applies to a raw log, which does not record its own. */
export interface ReplayOptions extends Partial<Size> {
  settings?: Partial<Settings>;
}

const HEADER_BYTES = 16 * 1024;

/** Pieces of output that are closer together than this count as one frame. */
const FRAME_GAP_MS = 30;
const TICK_MS = 500;
const MAX_TICKS = 10_000;
const EVENTS_AT_ONCE = 1000;

/** Runs detection over an asciicast, or a raw log of a terminal. */
export async function replay(path: string, options: ReplayOptions = {}): Promise<Replay> {
  const rules = rulesOf(resolveSettings(options.settings));
  if (!statIfPresent(path)?.isFile() || statIfPresent(path)?.size === 0) {
    throw new IterateError('INVALID_RECORDING', `${path} is missing, empty or not a file`, {
      hint: 'Name an asciicast file, or a raw log of the terminal.',
    });
  }
  const file = openSync(path, 'r');
  try {
    const start = readRange(file, 0, HEADER_BYTES);
    const header = readHeader(start.toString(), path);
    if (header) return await play(readCast(path, header), header, rules);
    if (!couldBeRawLog(start)) {
      throw new IterateError('INVALID_RECORDING', `${path} is neither an asciicast nor a raw log`, {
        hint: 'An asciicast is UTF-8 and not compressed, and its first line is a header such as {"version": 2, "width": 80, "height": 24}.',
      });
    }
    const { cols = RAW_LOG_SIZE.cols, rows = RAW_LOG_SIZE.rows } = options;
    const events = readLastScreen(file, fstatSync(file).size).map(
      (data): TimedEvent => [0, { type: 'output', data }],
    );
    return await play(events, { size: { cols, rows }, durationMs: 0 }, rules);
  } finally {
    closeSync(file);
  }
}

function couldBeRawLog(start: Buffer): boolean {
  const isGzip = start[0] === 0x1f && start[1] === 0x8b;
  const isOther = start.includes(0) || /^\W*[{[]|"version":/.test(start.toString());
  return !isGzip && (start.includes(0x1b) || !isOther);
}

async function play(
  events: AsyncIterable<TimedEvent> | TimedEvent[],
  { size, durationMs }: Omit<Header, 'version'>,
  rules: Rules,
): Promise<Replay> {
  const observer = new Observer(size, rules, 0);
  const timeline: Moment[] = [];

  function look(time: number): Omit<Detection, 'conditions'> {
    const { conditions: _conditions, ...detection } = observer.detectAt(time);
    const { cause, safeToType } = timeline.at(-1) ?? {};
    if (cause !== detection.cause || safeToType !== detection.safeToType)
      timeline.push({ seconds: Math.round(time / 100) / 10, ...detection });
    return detection;
  }

  function lookBetween(from: number, to: number): void {
    const step = Math.max(TICK_MS, (to - from) / MAX_TICKS);
    for (let time = from; time < to; time += step) look(time);
  }

  let [last, count] = [0, 0];
  for await (const [time, event] of events) {
    const from = last;
    if (time - from >= FRAME_GAP_MS) observer.afterQueued(() => lookBetween(from, time));
    if (event) observer.enqueue(event, time, () => undefined);
    last = time;
    if (++count % EVENTS_AT_ONCE === 0)
      await new Promise<void>((resolve) => observer.afterAll(resolve));
  }
  await new Promise<void>((resolve) => observer.afterAll(resolve));

  const end = Math.max(last, durationMs);
  lookBetween(last, end);
  const result = { ...look(end), timeline, screen: observer.screen.lines.filter(Boolean) };
  observer.close();
  return result;
}
