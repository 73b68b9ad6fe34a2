import { existsSync } from 'node:fs';
import { type JournalEvent } from '@ci/schema';
import { JOURNAL_VERSION } from '@ci/schema/internal';
import { AppendOnlyFile } from './append-only-file.js';
import { fold } from './fold.js';
import { foldFromCache, saveCache } from './fold-cache.js';
import { foldJournal, type Position, startOfJournal } from './read-journal.js';
import type { RunState } from './run-state.js';

const LINES_BETWEEN_CACHES = 200;

/** These events record money spent or an outcome, so they are synced to survive a power cut. */
const DURABLE = new Set<JournalEvent['type']>([
  'agent.finished',
  'review.finished',
  'step.merging',
  'step.landing',
  'step.delivered',
  'run.finished',
  'run.reset',
]);

/** A run's append-only record. Hold the workspace's run lock while it is open. */
export class Journal {
  readonly #path: string;
  #position: Position;
  #file: AppendOnlyFile | undefined;

  /**
   * Reads the journal at `path`. The file is created by the first event, not before.
   * `trustCache` is quicker. Use it only if no agent will be started on the basis of the state.
   */
  constructor(path: string, { trustCache = false } = {}) {
    const start = startOfJournal();
    this.#path = path;
    if (trustCache) this.#position = foldFromCache(path) ?? start;
    else this.#position = existsSync(path) ? foldJournal(path, start) : start;
  }

  get state(): RunState {
    return this.#position.state;
  }

  append(event: JournalEvent): void {
    const { state, bytes, lines } = this.#position;
    const line = Buffer.from(`${JSON.stringify({ v: JOURNAL_VERSION, ...event })}\n`);
    this.#file ??= new AppendOnlyFile(this.#path, bytes);
    this.#file.append(line, { durable: DURABLE.has(event.type) });
    this.#position = { state: fold(state, event), bytes: bytes + line.length, lines: lines + 1 };
    if (this.#position.lines % LINES_BETWEEN_CACHES === 0) saveCache(this.#path, this.#position);
  }

  close(): void {
    if (!this.#file) return;
    this.#file.close();
    this.#file = undefined;
    saveCache(this.#path, this.#position);
  }
}
