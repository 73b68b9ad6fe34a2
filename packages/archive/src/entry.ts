import { IterateError } from '@ci/schema';

export const MANIFEST = '.archived.json';

/** One thing in a folder or an archive. Its content must be read before the next is asked for. */
export interface Entry {
  /** Relative to the folder, whose own entry has the empty path. */
  path: string;
  type: 'file' | 'directory' | 'symlink' | 'link' | 'other';
  mode: number;
  mtime: Date;
  size: number;
  /** For a symbolic link, as it is written. For a hard link, a path like `path`. */
  target?: string;
  content: () => AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

/** How far long work has come, in bytes. */
export type OnProgress = (done: number, total: number) => void;

export function refusal(problem: string, cause?: unknown): IterateError {
  return new IterateError('BAD_ARCHIVE', `The archive ${problem}`, {
    hint: 'Nothing was written. Use another copy, or see what it holds with "tar tvf".',
    cause,
  });
}
