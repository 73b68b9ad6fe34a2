import { closeSync, openSync, writeFileSync } from 'node:fs';
import { PRIVATE } from '@ci/files';

export interface CappedLog {
  /** Writes a line, even if the log is over its cap. */
  write(text: string): void;
  /** Writes a line only while the log is under its cap, so that the outline of a long run always fits. */
  detail(text: string): void;
  close(): void;
}

/** Opens a log, readable by its owner only, for appending whole lines. */
export function openCappedLog(path: string, capBytes: number): CappedLog {
  const file = openSync(path, 'a', PRIVATE);
  let size = 0;
  let full = false;

  function write(text: string): void {
    size += Buffer.byteLength(text) + 1;
    writeFileSync(file, `${text}\n`);
  }

  function detail(text: string): void {
    if (full) return;
    full = size + Buffer.byteLength(text) > capBytes;
    write(full ? '[This log is full. From here on it leaves out prompts and output.]' : text);
  }

  return { write, detail, close: () => closeSync(file) };
}
