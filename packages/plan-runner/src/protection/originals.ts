import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makeFolder } from '@ci/files';
import type { Violation } from '@ci/schema';
import type { ProtectedFolder } from '../model/place.js';

/** The path for the copy of a changed file's original. The suffix keeps test runners from finding the copy. */
export function originalOf(folder: string, path: string): string {
  return join(folder, `${path}.orig`);
}

/** Writes the originals of changed protected files, from a checkpoint. Returns whether any were written. */
export async function writeOriginals(
  violations: Violation[],
  { originalsDir, checkpoints }: ProtectedFolder,
  { checkpoint }: { checkpoint: string },
): Promise<boolean> {
  const wanted = violations.filter(({ kind, change }) => kind === 'file' && change !== 'added');
  const versions =
    wanted.length > 0 ? await checkpoints.versionsAt(checkpoint).catch(() => undefined) : undefined;
  let any = false;
  for (const { name } of wanted) {
    const content = await checkpoints.read(checkpoint, name);
    if (!content) continue;
    const original = originalOf(originalsDir, name);
    makeFolder(dirname(original), 0o700);
    writeFileSync(original, content, {
      mode: versions?.get(name)?.startsWith('100755') ? 0o777 : 0o666,
    });
    any = true;
  }
  return any;
}
