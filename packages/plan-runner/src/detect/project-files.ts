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

/** What one ecosystem's files say about a project. */
export interface Toolchain {
  checks: string[];
  /** The setup command, and the file that it was inferred from if that is not the marker. */
  setup?: { command: string; file?: string };
  /** Where the ecosystem's tests usually are. Only the patterns that match a file are proposed. */
  tests: string[];
  /** The commands that an agent needs, with any arguments. */
  tools: string[];
  /** The hosts that dependencies are downloaded from. */
  hosts?: string[];
  /** The variables that may name another registry. */
  mirrors?: string[];
}

/** The hosts of the addresses in a text. */
export function hostsIn(text = ''): string[] {
  return Array.from(
    text.matchAll(/https?\\?:\/\/(?:[^\s/@]*@)?([\w-]+(?:\.[\w-]+)+)/g),
    ([, host = '']) => host,
  );
}
