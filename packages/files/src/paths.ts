import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

/** Whether `path` is `folder` or lies in it. Both are normalized, and both absolute or both relative. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder === '/' ? folder : `${folder}/`);
}

/** An absolute path with the links resolved in as much of it as exists. */
export function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));
}

/** A path from a config file, which may begin with `~`, as an absolute one. */
export function resolveConfigured(
  path: string,
  { root, home }: { root: string; home: string },
): string {
  return resolve(
    root,
    path.replace(/^~(?=\/|$)/, () => home),
  );
}
