import { join } from 'node:path';
import { realPath, writeAtomic } from '@ci/files';
import { readIfPossible } from './credentials.js';

const STORE = /(?<=^\s*"?storeDir"?: "?)[^"\n]+(?=\/v\d+"?,?$)/m;

/**
 * pnpm refuses to add to a `node_modules` that was installed from another store, and the sandbox has its own. This
 * names that store in pnpm's record, and returns a function that names the user's again. After a crash, the next
 * run in place does that.
 */
export function switchPnpmStore(root: string, store: string, noteFile: string): () => void {
  const record = join(root, 'node_modules/.modules.yaml');
  const readStore = (): string | undefined =>
    realPath(record) === join(realPath(root), 'node_modules/.modules.yaml')
      ? STORE.exec(readIfPossible(record))?.[0]
      : undefined;
  const writeStore = (path: string): void =>
    writeAtomic(
      record,
      readIfPossible(record).replace(STORE, () => path),
    );
  const found = readStore();
  if (found && found !== store) {
    writeAtomic(noteFile, found);
    writeStore(store);
  }
  return () => {
    const own = readIfPossible(noteFile);
    if (own && readStore() === store) writeStore(own);
  };
}
