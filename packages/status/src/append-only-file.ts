import {
  closeSync,
  constants,
  copyFileSync,
  fdatasyncSync,
  ftruncateSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { PRIVATE, scratchPathBeside, statIfPresent } from '@ci/files';

const CHUNK_BYTES = 1024 * 1024;

/**
 * A file that holds what we appended and nothing else. It lies within an agent's reach, so a
 * nameless copy is kept, and the file is put back from it if anything else has written to it.
 */
export class AppendOnlyFile {
  readonly #path: string;
  readonly #copy: number;
  #file: number;
  #size: number;
  #stamp: string;

  /** Opens the file, and cuts it to `size`: what lies beyond was torn by a crash. */
  constructor(path: string, size: number) {
    this.#path = path;
    this.#size = size;
    this.#file = openSync(path, 'a', PRIVATE);
    ftruncateSync(this.#file, size);
    const copyPath = scratchPathBeside(path);
    try {
      copyFileSync(path, copyPath, constants.COPYFILE_FICLONE);
      this.#copy = openSync(copyPath, 'a+');
    } finally {
      rmSync(copyPath, { force: true });
    }
    this.#stamp = stampOf(path);
  }

  append(bytes: Buffer, { durable }: { durable: boolean }): void {
    if (stampOf(this.#path) !== this.#stamp) this.#putBack();
    try {
      writeFileSync(this.#copy, bytes);
      writeFileSync(this.#file, bytes);
      if (durable) fdatasyncSync(this.#file);
      this.#size += bytes.length;
    } catch (error) {
      // A full disk takes part of a write.
      for (const file of [this.#copy, this.#file]) ftruncateSync(file, this.#size);
      throw error;
    } finally {
      this.#stamp = stampOf(this.#path);
    }
  }

  close(): void {
    closeSync(this.#copy);
    closeSync(this.#file);
  }

  #putBack(): void {
    const draft = scratchPathBeside(this.#path);
    const file = openSync(draft, 'ax', PRIVATE);
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    for (let at = 0; at < this.#size; at += CHUNK_BYTES) {
      writeFileSync(file, chunk.subarray(0, readSync(this.#copy, chunk, 0, CHUNK_BYTES, at)));
    }
    renameSync(draft, this.#path);
    closeSync(this.#file);
    this.#file = file;
  }
}

function stampOf(path: string): string {
  const stats = statIfPresent(path);
  return `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
}
