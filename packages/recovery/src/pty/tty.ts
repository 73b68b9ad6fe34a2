import { spawnSync } from 'node:child_process';
import type { ReadStream, WriteStream } from 'node:tty';
import type { Size } from '../terminal.js';

/** A person's real terminal. */
export interface Tty {
  input: ReadStream;
  output: WriteStream;
}

/**
 * Turns off the modes that a killed client leaves on: the alternate screen, and mouse, focus, paste
 * and key reports.
 */
export const MODES_OFF =
  '\x1b[?1049l\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1006l\x1b[?1004l\x1b[?2004l\x1b[?2031l\x1b[<u\x1b[0m\x1b[?25h';

export function sizeOf({ output }: Tty): Size {
  return { cols: output.columns || 80, rows: output.rows || 24 };
}

/**
 * Puts the terminal in raw mode and passes on every byte unchanged. Returns a function that
 * restores the terminal.
 */
export function attachTty(
  tty: Tty,
  onKeys: (data: Buffer) => void,
  onResize: () => void,
): () => void {
  const { input, output } = tty;
  // A terminal that has hung up fails every call. Those errors are ignored, since SIGHUP reports
  // the hangup.
  for (const stream of [input, output]) stream.on('error', () => undefined);
  input.setRawMode(true);
  // Node's raw mode still turns a line feed into two bytes, which garbles an editor that the client starts.
  spawnSync('/bin/stty', ['-opost'], { stdio: [input, 'ignore', 'ignore'] });
  input.on('data', onKeys).resume();
  output.on('resize', onResize);
  return () => {
    output.off('resize', onResize);
    input.off('data', onKeys).pause().setRawMode(false);
  };
}
