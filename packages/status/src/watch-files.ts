import { dirname } from 'node:path';

/** It keeps the process alive until it is closed. */
export interface Watcher {
  close(): Promise<void>;
}

/** Tells of any change to these files. Their folders are watched, since files come and go. */
export function watchFiles(
  paths: string[],
  onChange: () => void,
  onError: (error: unknown) => void,
): Watcher {
  const folders = [...new Set(paths.map(dirname))];
  const wanted = new Set([...folders, ...paths]);
  // Most commands never need chokidar.
  const watcher = import('chokidar').then(({ watch }) =>
    watch(folders, { depth: 0, ignored: (it) => !wanted.has(it) })
      .on('all', onChange)
      .on('error', onError),
  );
  return { close: async () => (await watcher).close() };
}
