import { IterateError } from '@ci/schema';

export const MANIFEST = '.archived.json';

/** One entry of a folder or an archive. Its content must be read before the next entry is asked for. */
export interface Entry {
  /** The path relative to the top folder. The top folder's own entry has the empty path. */
  path: string;
  type: 'file' | 'directory' | 'symlink' | 'link' | 'other';
  mode: number;
  mtime: Date;
  size: number;
  /** A symbolic link's target as written, or a hard link's target relative to the top folder. */
  target?: string;
  content: () => AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

/** Reports the progress of a long operation, in bytes. */
export type OnProgress = (done: number, total: number) => void;

export function badArchive(problem: string, cause?: unknown): IterateError {
  return new IterateError('BAD_ARCHIVE', `The archive ${problem}`, {
    hint: 'Nothing was written. Use another copy, or see what it holds with "tar tvf".',
    cause,
  });
}
