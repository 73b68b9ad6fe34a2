import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makeFolder } from '@ci/files';
import { isExecutableDigest } from '@ci/files/internal';
import type { Protection, Violation } from '@ci/schema';
import type { ProtectedFolder } from '../model/place.js';

/** Where a changed file's original is laid out. The suffix keeps test runners from finding it. */
export function originalOf(folder: string, path: string): string {
  return join(folder, `${path}.orig`);
}

/** Copies changed protected files out of the checkpoint that was agreed. Says whether there were any. */
export async function layOutOriginals(
  violations: Violation[],
  { originalsDir, checkpoints }: ProtectedFolder,
  agreed: Protection & { checkpoint: string },
): Promise<boolean> {
  let any = false;
  for (const { name } of violations.filter(
    ({ kind, change }) => kind === 'file' && change !== 'added',
  )) {
    const content = await checkpoints.read(agreed.checkpoint, name);
    if (!content) continue;
    const original = originalOf(originalsDir, name);
    makeFolder(dirname(original), 0o700);
    writeFileSync(original, content, {
      mode: isExecutableDigest(agreed.files[name]) ? 0o777 : 0o666,
    });
    any = true;
  }
  return any;
}
