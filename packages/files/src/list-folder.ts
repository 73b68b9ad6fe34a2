import { readdirSync } from 'node:fs';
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
