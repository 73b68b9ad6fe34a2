import { rmSync } from 'node:fs';
import { PRIVATE, readJson, writeAtomic } from '@ci/files';
import { type ActivityEvent, clip } from '@ci/schema';

const MAX_EVENTS = 30;
const MAX_TEXT_LENGTH = 400;
const DELAY_MS = 50;

/** The last things that a live run's agents have said and done, for other processes to show. The journal keeps none of it. */
export class ActivityFile {
  readonly #path: string;
  #events: ActivityEvent[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(path: string) {
    this.#path = path;
  }

  add(event: ActivityEvent): void {
    this.#events = [
      ...this.#events.slice(1 - MAX_EVENTS),
      { ...event, text: clip(event.text, MAX_TEXT_LENGTH) },
    ];
    this.#timer ??= setTimeout(() => this.#write(), DELAY_MS).unref();
  }

  close(): void {
    clearTimeout(this.#timer);
    if (this.#events.length > 0) rmSync(this.#path, { force: true });
  }

  #write(): void {
    this.#timer = undefined;
    try {
      writeAtomic(this.#path, JSON.stringify(this.#events), PRIVATE, { durable: false });
    } catch {
      // The file is only for display, so a failed write must not end the run.
    }
  }
}

export function readActivity(path: string): ActivityEvent[] {
  try {
    const events = readJson(path);
    return Array.isArray(events)
      ? (events as ActivityEvent[]).filter((it) => typeof it.text === 'string')
      : [];
  } catch {
    return [];
  }
}
