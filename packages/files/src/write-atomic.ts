import {
  closeSync,
  fchmodSync,
  fdatasyncSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { statIfPresent } from './read-text.js';

/** The mode of a file that only its owner may read. */
export const PRIVATE = 0o600;

/**
 * Replaces a file so that a reader, or a crash, finds either the old content or the new.
 * A symbolic link is followed, and the file keeps its mode unless one is given.
 * `durable: false` is quicker, for a file that may be lost in a power cut.
 */
export function writeAtomic(
  path: string,
  content: string,
  mode?: number,
  { durable = true } = {},
): void {
  const existing = statIfPresent(path);
  const target = existing ? realpathSync(path) : path;
  const draft = scratchPathBeside(target);
  const file = openSync(draft, 'wx', mode);
  try {
    if (existing && mode === undefined) fchmodSync(file, existing.mode);
    writeFileSync(file, content);
    if (durable) fdatasyncSync(file);
    renameSync(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  } finally {
    closeSync(file);
  }
}

/** Writes indented JSON with {@link writeAtomic}. A short list of texts stays on one line, as Prettier would have it. */
export function writeJson(path: string, value: unknown, mode?: number): void {
  const text = JSON.stringify(value, null, 2).replace(/^.*\[\n(?: *".*",?\n)+ *\],?/gm, (list) => {
    const line = list.replace(/,\n */g, ', ').replace(/\n */g, '');
    return line.length <= 80 ? line : list;
  });
  writeAtomic(path, `${text}\n`, mode);
}

/** An unused hidden name in the same folder, short even when `path` has the longest name allowed. */
export function scratchPathBeside(path: string): string {
  return join(dirname(path), `.tmp-${process.pid}-${Math.random().toString(36).slice(2)}`);
}
