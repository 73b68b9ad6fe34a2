import { dirname } from 'node:path';

/** A file watcher. It keeps the process alive until it is closed. */
export interface Watcher {
  close(): Promise<void>;
}

/**
 * Calls `onChange` when any of these files changes. Their folders are watched, since files come and
 * go.
 */
export function watchFiles(
  paths: string[],
  onChange: () => void,
  onError: (error: unknown) => void,
): Watcher {
  const folders = [...new Set(paths.map(dirname))];
  const wanted = new Set([...folders, ...paths]);
  // The import is lazy, because most commands never need chokidar.
  const watcher = import('chokidar').then(({ watch }) =>
    watch(folders, { depth: 0, ignored: (it) => !wanted.has(it) })
      .on('all', onChange)
      .on('error', onError),
  );
  return { close: async () => (await watcher).close() };
}
