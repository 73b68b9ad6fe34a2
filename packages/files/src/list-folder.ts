import { type Dirent, readdirSync } from 'node:fs';
import { errorCode } from '@ci/schema';

/** The names in a folder that are not hidden, sorted. A missing folder has none. */
export function listFolder(path: string): string[] {
  try {
    return readdirSync(path)
      .filter((name) => !name.startsWith('.'))
      .sort();
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return [];
    throw error;
  }
}

/** All that is in a folder. A path that cannot be read as a folder has nothing. */
export function readFolder(path: string): Dirent[] {
  try {
    return readdirSync(path, { withFileTypes: true });
  } catch {
    return [];
  }
}
