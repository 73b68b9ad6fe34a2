import { lstatSync, readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { MAX_NEW_FILE_BYTES } from '@ci/git/internal';
import type { Delivery } from '@ci/sandbox/internal';
import type { GateFinding } from '@ci/schema';
import { type Gate, isHeld, toFindings } from '../model/gate.js';

/** What may not be written back to the project at `root`. A secret that a file already held does not count. */
export function screenDeliveries(deliveries: Delivery[], root: string, gate: Gate): GateFinding[] {
  const stops = deliveries.flatMap(({ copy, source }) => {
    const [after, before] = [read(copy), read(source)];
    if (!after) return [];
    const found = gate.screenFile({
      path: relative(root, source),
      isNew: !before,
      hunks: `@@ -0,0 +1 @@\n+${after.text.replaceAll('\n', '\n+')}`,
      isBinary: after.text.includes('\0'),
      excessBytes: before?.excessBytes ? undefined : after.excessBytes,
    });
    return found.filter((it) => !isHeld(it, (line) => before?.text.includes(line) === true));
  });
  return toFindings(stops);
}

function read(path: string): { text: string; excessBytes?: number } | undefined {
  try {
    const stats = lstatSync(path);
    if (!stats.isFile()) return undefined;
    return stats.size > MAX_NEW_FILE_BYTES
      ? { text: '', excessBytes: stats.size }
      : { text: readFileSync(path, 'utf8') };
  } catch {
    return undefined;
  }
}
