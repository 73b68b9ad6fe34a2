import { closeSync, fstatSync, openSync, statSync } from 'node:fs';
import { readLastScreen, readRange } from '../replay/raw-log.js';

const CHUNK_BYTES = 64 * 1024;
/** With more than this unread, only the last screen is drawn. */
const MAX_BEHIND_BYTES = 1024 * 1024;
const REMEMBERED_BYTES = 64;

/** Reads a growing log, through rotation and truncation. Neither changes what the terminal shows. */
export class LogFollower {
  readonly #path: string;
  #file: number;
  #offset = 0;
  /**
   * The last bytes read before the offset. If the file now differs there, it was emptied and has
   * grown again.
   */
  #lastRead: Buffer = Buffer.alloc(0);

  constructor(path: string) {
    this.#path = path;
    this.#file = openSync(path, 'r');
  }

  /** Yields what has been written since the last call. */
  *read(): Generator<Buffer> {
    yield* this.#readMore();
    // The writer may keep writing to a log that was moved, so the new file is followed only once it
    // has content.
    const named = statSync(this.#path, { throwIfNoEntry: false });
    if (!named?.size || named.ino === fstatSync(this.#file).ino) return;
    const next = openSync(this.#path, 'r');
    closeSync(this.#file);
    [this.#file, this.#offset, this.#lastRead] = [next, 0, Buffer.alloc(0)];
    yield* this.#readMore();
  }

  close(): void {
    closeSync(this.#file);
  }

  *#readMore(): Generator<Buffer> {
    const { size } = fstatSync(this.#file);
    const before = (end: number): Buffer =>
      readRange(this.#file, Math.max(end - REMEMBERED_BYTES, 0), end);
    if (!before(this.#offset).equals(this.#lastRead)) this.#offset = 0;
    const start = this.#offset;
    [this.#offset, this.#lastRead] = [size, before(size)];
    if (start === 0 || size - start > MAX_BEHIND_BYTES) yield* readLastScreen(this.#file, size);
    else
      for (let at = start; at < size; at += CHUNK_BYTES)
        yield readRange(this.#file, at, Math.min(at + CHUNK_BYTES, size));
  }
}
