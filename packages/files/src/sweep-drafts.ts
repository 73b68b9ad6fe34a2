import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { processBirth } from './process-birth.js';
import { removeTree } from './remove-tree.js';

/** Removes the half-written drafts that processes which were killed have left in a folder. */
export function sweepDrafts(folder: string): void {
  for (const name of readdirSync(folder)) {
    const pid = /^\.tmp-(\d+)-[a-z0-9]+$/.exec(name)?.[1];
    try {
      if (pid && processBirth(Number(pid)) === undefined) removeTree(join(folder, name));
    } catch {
      // It is in nobody's way.
    }
  }
}
