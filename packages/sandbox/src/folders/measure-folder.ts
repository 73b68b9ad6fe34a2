import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isWithin } from '@ci/files';
import { readFolder, readMountPoints } from '@ci/files/internal';

/**
 * Measures a folder's disk usage in bytes, and finds the first mount point in it. It enters no
 * mount and follows no link.
 */
export function measureFolder(path: string): { bytes: number; mountPoint?: string } {
  const device = lstatSync(dirname(path)).dev;
  const bound = new Set(readMountPoints().filter((it) => isWithin(it, path)));
  const found = { bytes: 0, mountPoint: [...bound][0] };
  const paths = [path];
  for (const it of paths) {
    const stats = lstatSync(it, { throwIfNoEntry: false });
    if (!stats || bound.has(it)) continue;
    found.bytes += stats.blocks * 512;
    if (!stats.isDirectory()) continue;
    if (stats.dev !== device) found.mountPoint ??= it;
    else for (const { name } of readFolder(it)) paths.push(join(it, name));
  }
  return found;
}
