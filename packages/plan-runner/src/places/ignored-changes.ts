import { lstatSync } from 'node:fs';
import { relative } from 'node:path';
import { digestFile, filesUnder } from '@ci/files/internal';
import { isDependencyFolder } from '@ci/sandbox/internal';
import { isBuildOutput, isCache } from './ignored-work.js';

const MOST_FILES = 5000;
const LARGEST_HASHED_BYTES = 64 * 1024;

/** How the files that git ignores stand. No checkpoint holds them, but in place they are part of the result. */
export interface IgnoredFiles {
  /** The folders of dependencies and build output. Tools rewrite those all the time, so only their loss counts. */
  folders: Set<string>;
  /** A stamp for each of the other files. */
  stamps: string;
}

/** `ignored` has absolute paths, in which a folder stands for all that is in it. */
export function readIgnoredFiles(root: string, ignored: string[]): IgnoredFiles {
  const folders = new Set<string>();
  const files: string[][] = [];
  for (const path of ignored) {
    const name = relative(root, path);
    if (isCache(name) || isBuildOutput(name)) continue;
    const isBulk = isDependencyFolder(path) || isBuildOutput(`${name}/`);
    const inside = isBulk ? undefined : filesUnder(path, { most: MOST_FILES + 1 });
    if (!inside || inside.length > MOST_FILES) folders.add(path);
    else files.push(inside.filter((file) => !isCache(relative(root, file))));
  }
  return { folders, stamps: files.flat().map(stampOf).join('\n') };
}

export function haveChanged(before: IgnoredFiles, after: IgnoredFiles): boolean {
  return before.stamps !== after.stamps || [...before.folders].some((it) => !after.folders.has(it));
}

function stampOf(path: string): string {
  const { size = 0, mtimeMs } = lstatSync(path, { throwIfNoEntry: false }) ?? {};
  return `${path} ${size > LARGEST_HASHED_BYTES ? mtimeMs : digestFile(path)}`;
}
