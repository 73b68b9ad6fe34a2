import { lstatSync } from 'node:fs';
import { relative } from 'node:path';
import { digestFile, digestText, filesUnder } from '@ci/files';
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
    const name = relative(root, path);
    return !isCache(name) && !REPORT.test(name);
  };
  const stamps = ignored.filter(counts).map((path): [string, string] => {
    const files = filesUnder(path).filter(counts);
    // A build that writes the same bytes again has changed nothing.
    const byContent = files.length <= MAX_HASHED_FILES && !isDependencyFolder(path);
    return [path, digestText(files.map((file) => stampOf(file, byContent)).join('\n'))];
  });
  return new Map(stamps.filter(([, stamp]) => stamp !== digestText('')));
}

function stampOf(path: string, byContent: boolean): string {
  const { size = 0, mode, mtimeMs } = lstatSync(path, { throwIfNoEntry: false }) ?? {};
  const version = byContent && size <= MAX_HASHED_BYTES ? digestFile(path) : mtimeMs;
  return `${path} ${mode} ${size} ${version}`;
}
