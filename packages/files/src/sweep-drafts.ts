import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { processStartTime } from './platform.js';
import { removeTree } from './remove-tree.js';

/** Removes the half-written temporary files that killed processes have left in a folder. */
export function sweepDrafts(folder: string): void {
  for (const name of readdirSync(folder)) {
    const pid = /^\.tmp-(\d+)-[a-z0-9]+$/.exec(name)?.[1];
    try {
      if (pid && processStartTime(Number(pid)) === undefined) removeTree(join(folder, name));
    } catch {
      // A leftover that cannot be removed does no harm.
    }
  }
}
