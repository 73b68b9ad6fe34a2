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
const RESERVE_BYTES = 128 * 1024;

/**
 * A file that holds only what this process appended. An agent can reach the file, so an
 * unlinked copy is kept open, and the file is restored from that copy if anything else has written
 * to it.
 */
export class AppendOnlyFile {
  readonly #path: string;
  readonly #copy: number;
  /** An unlinked file that is given up when the disk is full, so that there is room to record that. */
  #reserve: number | undefined;
  #file: number;
  #size: number;
  #fingerprint: string;

  /**
   * Opens the file, and truncates it to `size`. Any bytes beyond that are a write that a crash cut
   * off.
   */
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
    this.#reserve = openReserve(copyPath);
    this.#fingerprint = fingerprintOf(path);
  }

  append(bytes: Buffer, { durable }: { durable: boolean }): void {
    if (fingerprintOf(this.#path) !== this.#fingerprint) this.#restore();
    try {
      writeFileSync(this.#copy, bytes);
      writeFileSync(this.#file, bytes);
      if (durable) fdatasyncSync(this.#file);
      this.#size += bytes.length;
    } catch (error) {
      // A full disk may have taken only part of the write.
      for (const file of [this.#copy, this.#file]) ftruncateSync(file, this.#size);
      if (!this.#dropReserve()) throw error;
      this.#fingerprint = fingerprintOf(this.#path);
      this.append(bytes, { durable });
    } finally {
      this.#fingerprint = fingerprintOf(this.#path);
    }
  }

  close(): void {
    this.#dropReserve();
    closeSync(this.#copy);
    closeSync(this.#file);
  }

  #dropReserve(): boolean {
    if (this.#reserve === undefined) return false;
    closeSync(this.#reserve);
    this.#reserve = undefined;
    return true;
  }

  #restore(): void {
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

function openReserve(path: string): number {
  const file = openSync(path, 'wx', PRIVATE);
  rmSync(path);
  try {
    writeFileSync(file, Buffer.alloc(RESERVE_BYTES));
  } catch {
    // A disk with less room gives a smaller reserve.
  }
  return file;
}

function fingerprintOf(path: string): string {
  const stats = statIfPresent(path);
  return `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
}
