import { splitEntries } from './git.js';
import { toProjectPath } from './project-path.js';

/** The result of a merge. If there are conflicts, the tree contains their markers. */
export interface Merge {
  tree: string;
  /** The conflicted paths, relative to the project. */
  conflicts: string[];
  /** Git's messages about the conflicts. */
  messages: string[];
}

/** Reads the two commits that were merged, and then the output of `merge-tree --name-only -z`. */
export function parseMerge(output: Buffer, prefix: string): Merge {
  const [landed = '', own = '', merged = '', ...rest] = splitEntries(output);
  const end = rest.includes('') ? rest.indexOf('') : rest.length;
  return {
    tree: merged,
    conflicts: [...new Set(rest.slice(0, end))].map((path) => toProjectPath(prefix, path)),
    messages: rest
      .slice(end)
      .filter((field) => /^CONFLICT \(.*\): /.test(field))
      .map((it) => it.replace(new RegExp(`(?<!~)${landed}`, 'g'), 'the branch'))
      .map((it) => it.replace(new RegExp(`(?<!~)${own}`, 'g'), 'your work').trim()),
  };
}
