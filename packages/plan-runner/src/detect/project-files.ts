import { join } from 'node:path';
import { readText, statIfPresent } from '@ci/files';
import { globSync } from 'tinyglobby';

const IGNORED_FOLDERS = [
  '**/node_modules',
  '**/vendor',
  '**/target',
  '**/venv',
  '**/dist',
  '**/build',
  'claude-iterate',
];
const MAX_DEPTH = 8;

/** A project's files, as detection may see them. Paths are relative to the project. */
export interface ProjectFiles {
  has(this: void, path: string): boolean;
  /** A file's text, or '' if the file is missing or is not text. */
  read(this: void, path: string): string;
  glob(this: void, patterns: string[]): string[];
}

export function filesOf(root: string): ProjectFiles {
  return {
    has: (path) => statIfPresent(join(root, path)) !== undefined,
    read(path) {
      try {
        return readText(join(root, path)) ?? '';
      } catch {
        return '';
      }
    },
    glob: (patterns) =>
      globSync(patterns, {
        cwd: root,
        ignore: IGNORED_FOLDERS,
        deep: MAX_DEPTH,
        expandDirectories: false,
        followSymbolicLinks: false,
      }).sort(),
  };
}
