import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Checkpoints } from '@ci/sandbox/internal';
import type { Breach, Terms } from '@ci/schema/internal';
import { isExecutableDigest } from '../engine/digest.js';

/** Where a changed file's original is laid out. The suffix keeps test runners from finding it. */
export function originalOf(folder: string, path: string): string {
  return join(folder, `${path}.orig`);
}

/** Copies changed protected files out of the checkpoint of the terms. Says whether there were any. */
export async function layOutOriginals(
  breaches: Breach[],
  from: { folder: string; checkpoints: Checkpoints; terms: Terms & { checkpoint: string } },
): Promise<boolean> {
  let any = false;
  for (const { name } of breaches.filter(
    ({ kind, change }) => kind === 'file' && change !== 'added',
  )) {
    const content = await from.checkpoints.read(from.terms.checkpoint, name);
    if (!content) continue;
    const original = originalOf(from.folder, name);
    mkdirSync(dirname(original), { recursive: true, mode: 0o700 });
    writeFileSync(original, content, {
      mode: isExecutableDigest(from.terms.files[name]) ? 0o777 : 0o666,
    });
    any = true;
  }
  return any;
}
