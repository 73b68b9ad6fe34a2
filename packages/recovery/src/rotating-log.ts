import { appendFileSync, existsSync, renameSync } from 'node:fs';
import { dirname } from 'node:path';
import { makeFolder, PRIVATE, statIfPresent } from '@ci/files';

const OLD_LOGS = 3;

/**
 * Appends a line to a private log. If the log would outgrow `maxBytes`, it is first rotated to
 * `.1`, `.2` and `.3`.
 */
export function appendToLog(path: string, line: string, maxBytes: number): void {
  const size = statIfPresent(path)?.size ?? 0;
  if (size === 0) makeFolder(dirname(path), 0o700);
  else if (size + Buffer.byteLength(line) >= maxBytes) {
    for (let age = OLD_LOGS; age > 0; age--) {
      const newer = age === 1 ? path : `${path}.${age - 1}`;
      if (existsSync(newer)) renameSync(newer, `${path}.${age}`);
    }
  }
  appendFileSync(path, `${line}\n`, { mode: PRIVATE });
}
