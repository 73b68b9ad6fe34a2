import { closeSync, fstatSync, openSync } from 'node:fs';
import { statIfPresent } from '@ci/files';
import { IterateError } from '@ci/schema';
import type { Detection } from '../detect/conditions.js';
import type { Rules } from '../detect/detect.js';
import { Observer } from '../detect/observer.js';
import { resolveSettings, rulesOf, type Settings } from '../settings.js';
import type { Size } from '../terminal.js';
import { type Header, readCast, readHeader } from './asciicast.js';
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
    if (header) return await playCast(path, header, rules);
    if (!couldBeRawLog(start)) {
      throw new IterateError('INVALID_RECORDING', `${path} is neither an asciicast nor a raw log`, {
        hint: 'An asciicast is UTF-8 and not compressed, and its first line is a header such as {"version": 2, "width": 80, "height": 24}.',
      });
    }
    const { cols = RAW_LOG_SIZE.cols, rows = RAW_LOG_SIZE.rows } = options;
    const player = createPlayer({ cols, rows }, rules);
    for (const data of readLastScreen(file, fstatSync(file).size))
      player.observer.enqueue({ type: 'output', data }, 0, () => undefined);
    return await player.finish(0, 0);
  } finally {
    closeSync(file);
  }
}

function couldBeRawLog(start: Buffer): boolean {
  const isGzip = start[0] === 0x1f && start[1] === 0x8b;
  const isOther = start.includes(0) || /^\W*[{[]|"version":/.test(start.toString());
  return !isGzip && (start.includes(0x1b) || !isOther);
}

async function playCast(path: string, header: Header, rules: Rules): Promise<Replay> {
  const { observer, lookBetween, finish } = createPlayer(header.size, rules);
  let [last, count] = [0, 0];
  for await (const [time, event] of readCast(path, header)) {
    const from = last;
    if (time - from >= FRAME_GAP_MS) observer.afterQueued(() => lookBetween(from, time));
    if (event) observer.enqueue(event, time, () => undefined);
    last = time;
    if (++count % EVENTS_AT_ONCE === 0)
      await new Promise<void>((resolve) => observer.afterAll(resolve));
  }
  return finish(last, Math.max(last, header.durationMs));
}

function createPlayer(
  size: Size,
  rules: Rules,
): {
  observer: Observer;
  lookBetween: (from: number, to: number) => void;
  finish: (from: number, to: number) => Promise<Replay>;
} {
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

  async function finish(from: number, to: number): Promise<Replay> {
    await new Promise<void>((resolve) => observer.afterAll(resolve));
    lookBetween(from, to);
    const result = { ...look(to), timeline, screen: observer.screen.lines.filter(Boolean) };
    observer.close();
    return result;
  }

  return { observer, lookBetween, finish };
}
