import { closeSync, existsSync, openSync, readSync } from 'node:fs';
import {
  findProblems,
  IterateError,
  isRecord,
  type JournalEvent,
  journalEventSchema,
  refuseIfNewer,
} from '@ci/schema';
import { JOURNAL_VERSION } from '@ci/schema/internal';
import { fold } from './fold.js';
import { newRunState, type RunState } from './run-state.js';

/** A journal folded up to the end of a line. */
export interface Position {
  state: RunState;
  bytes: number;
  lines: number;
}

const CHUNK_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

export function startOfJournal(): Position {
  return { state: newRunState(), bytes: 0, lines: 0 };
}

/** Folds the lines after `from`. */
export function foldJournal(path: string, from: Position): Position {
  let position = from;
  for (const { event, bytes, lines } of readLines(path, from)) {
    position = { state: event ? fold(position.state, event) : position.state, bytes, lines };
  }
  return position;
}

/** Every event of a journal, in order. There are none if it does not exist. */
export function readEvents(path: string): Generator<JournalEvent> {
  return followEvents(path)();
}

/** Returns a function that follows a journal: each call yields the events added since the last call. */
export function followEvents(path: string): () => Generator<JournalEvent> {
  let position = { bytes: 0, lines: 0 };
  return function* () {
    if (!existsSync(path)) return;
    for (const { event, ...after } of readLines(path, position)) {
      position = after;
      if (event) yield event;
    }
  };
}

/** A last line with no newline was cut off by a crash, and is left out. */
function* readLines(
  path: string,
  { bytes, lines }: Omit<Position, 'state'>,
): Generator<{ event?: JournalEvent; bytes: number; lines: number }> {
  const file = openSync(path, 'r');
  try {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    let rest = Buffer.alloc(0);
    for (;;) {
      const read = readSync(file, chunk, 0, CHUNK_BYTES, bytes + rest.length);
      if (read === 0) return;
      rest = Buffer.concat([rest, chunk.subarray(0, read)]);
      for (let end = rest.indexOf(NEWLINE); end >= 0; end = rest.indexOf(NEWLINE)) {
        lines += 1;
        bytes += end + 1;
        yield {
          event: end > 0 ? parseLine(rest.toString('utf8', 0, end), path, lines) : undefined,
          bytes,
          lines,
        };
        rest = rest.subarray(end + 1);
      }
    }
  } finally {
    closeSync(file);
  }
}

function parseLine(text: string, path: string, line: number): JournalEvent {
  const damaged = (problem: string): IterateError =>
    new IterateError('JOURNAL_DAMAGED', `${path} is damaged at line ${line}: ${problem}`, {
      hint: 'Delete that line, or move the file away to begin a new run. Your work is not in it.',
    });

  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw damaged('it is not JSON');
  }
  if (!isRecord(json)) throw damaged('it is not an event');
  refuseIfNewer(json, path, JOURNAL_VERSION);
  const { v: _version, ...event } = json;
  const [problem] = findProblems(journalEventSchema, event);
  if (problem) throw damaged(problem.startsWith('type:') ? 'its type is not known' : problem);
  return event as JournalEvent;
}
