import { fstatSync, writeSync } from 'node:fs';
import { errorCode } from '@ci/schema';

// Output is written straight to file descriptors. Merely accessing `process.stdout` loads Node's
// network stack, which takes a tenth of a short command's time.

export const STDOUT = 1;
export const STDERR = 2;
export type Descriptor = typeof STDOUT | typeof STDERR;

const RETRY_MS = 5;

let onClosed: (() => void) | undefined;

/** Calls back when standard output turns out to have no reader, as after `| head`. */
export function whenOutputCloses(listener: () => void): void {
  onClosed = listener;
}

export function isTerminal(descriptor: Descriptor): boolean {
  if (!fstatSync(descriptor).isCharacterDevice() || process.env.TERM === 'dumb') return false;
  return (descriptor === STDOUT ? process.stdout : process.stderr).isTTY === true;
}

/** Writes all of the text before it returns. A reader that has gone away is not an error. */
export function write(descriptor: Descriptor, text: string | Buffer): void {
  const bytes = typeof text === 'string' ? Buffer.from(text) : text;
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      if (errorCode(error) !== 'EAGAIN') return descriptor === STDOUT ? onClosed?.() : undefined;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
    }
  }
}
