import { rmSync } from 'node:fs';
import { PRIVATE, readJson, writeAtomic } from '@ci/files';
import { type ActivityEvent, clip } from '@ci/schema';

const MOST_EVENTS = 30;
const LONGEST_TEXT = 400;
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
      ...this.#events.slice(1 - MOST_EVENTS),
      { ...event, text: clip(event.text, LONGEST_TEXT) },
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
      // It is only a view.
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
