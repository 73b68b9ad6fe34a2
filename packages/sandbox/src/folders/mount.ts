import { isWithin } from '@ci/files';

/** A file or folder of the user's that appears in a step's folder. */
export interface Mount {
  /** An absolute path, with its links resolved. */
  source: string;
  /** Relative to the step's folder. */
  target: string;
  mode: 'readonly' | 'readwrite';
}

/** The innermost mount that a path in the step's folder lies in. */
export function mountOf(path: string, mounts: Mount[]): Mount | undefined {
  return outermostFirst(mounts).findLast(({ target }) => isWithin(path, target));
}

export function outermostFirst(mounts: Mount[]): Mount[] {
  return mounts.toSorted((a, b) => a.target.length - b.target.length);
}

/** Maps a path within a mount to the original path that it came from. */
export function sourceOf(path: string, { source, target }: Mount): string {
  return source + path.slice(target.length);
}
