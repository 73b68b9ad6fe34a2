import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { errorCode } from '@ci/schema';
import { statIfPresent } from './read-text.js';

/**
 * Makes a folder and those above it. Node's own recursive `mkdir` spins for ever where a parent exists and
 * still answers ENOENT, as /proc does.
 */
export function makeFolder(path: string, mode?: number): void {
  if (statIfPresent(path)?.isDirectory()) return;
  if (dirname(path) !== path && !statIfPresent(dirname(path))) makeFolder(dirname(path), mode);
  try {
    mkdirSync(path, { mode });
  } catch (error) {
    // Another process may have made it meanwhile.
    if (errorCode(error) !== 'EEXIST' || !statIfPresent(path)?.isDirectory()) throw error;
  }
}
