import { createHash } from 'node:crypto';
import { lstatSync } from 'node:fs';
import { digestFile, filesUnder } from '@ci/files';
import { readFolder } from '@ci/files/internal';
import { isDependencyFolder } from './dependency-folders.js';
import { isCache } from './ignored-work.js';

/** Reports that test runners write for people. If they counted as changes, every such suite would run twice. */
const REPORT =
  /^coverage\/|\/coverage\/(lcov|clover|coverage-)|(^|\/)(surefire-reports|test-results|playwright-report|build\/reports)\/|^[^/]+\.log$/;

const MAX_HASHED_FILES = 5000;
const MAX_HASHED_BYTES = 1024 * 1024;

/**
 * A digest of each file and folder that git ignores, except for caches and reports. No checkpoint holds those
 * files, but in place they are part of the result. `ignored` has absolute paths, and a folder
 * stands for everything in it.
 */
export function stampIgnoredFiles(root: string, ignored: string[]): Map<string, string> {
  const counts = (path: string): boolean => {
    const name = path.slice(root.length + 1);
    return !isCache(name) && !REPORT.test(name);
  };
  const stamps = new Map<string, string>();
  for (const path of ignored.filter(counts)) {
    const hash = createHash('sha256');
    // A build that writes the same bytes again has changed nothing.
    const byContent =
      !isDependencyFolder(path) &&
      filesUnder(path, { most: MAX_HASHED_FILES }).length < MAX_HASHED_FILES;
    let isEmpty = true;
    // There may be a hundred thousand files, so no list of them is kept.
    const visit = (file: string, isFolder: boolean): void => {
      if (!counts(isFolder ? `${file}/` : file)) return;
      if (isFolder)
        for (const it of readFolder(file)) visit(`${file}/${it.name}`, it.isDirectory());
      else hash.update(stampOf(file, byContent));
      isEmpty &&= isFolder;
    };
    visit(path, lstatSync(path, { throwIfNoEntry: false })?.isDirectory() === true);
    if (!isEmpty) stamps.set(path, hash.digest('hex'));
  }
  return stamps;
}

function stampOf(path: string, byContent: boolean): string {
  const { size = 0, mode, mtimeMs } = lstatSync(path, { throwIfNoEntry: false }) ?? {};
  const version = byContent && size <= MAX_HASHED_BYTES ? digestFile(path) : mtimeMs;
  return `${path} ${mode} ${size} ${version}\n`;
}
