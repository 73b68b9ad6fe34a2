import { relative } from 'node:path';

/** Converts a path from the top of the repository to one relative to the project, whose folder there is `prefix`. */
export function toProjectPath(prefix: string, path: string): string {
  return prefix ? relative(`/${prefix}`, `/${path}`) : path;
}
