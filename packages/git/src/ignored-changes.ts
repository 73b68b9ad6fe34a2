import { spawnSync } from 'node:child_process';
import { lstatSync } from 'node:fs';
import { relative } from 'node:path';
import { digestFile, digestText, filesUnder } from '@ci/files';
import { statCommand } from '@ci/files/internal';
import { isDependencyFolder } from './dependency-folders.js';
import { CACHE, isCache } from './ignored-work.js';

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
    const files = filesUnder(path, { most: MAX_HASHED_FILES });
    if (files.length >= MAX_HASHED_FILES) return [path, stampLargeFolder(root, path)];
    // A build that writes the same bytes again has changed nothing.
    const byContent = !isDependencyFolder(path);
    return [
      path,
      files
        .filter(counts)
        .map((it) => stampOf(it, byContent))
        .join('\n'),
    ];
  });
  return new Map(stamps.flatMap(([path, stamp]) => (stamp ? [[path, digestText(stamp)]] : [])));
}

/** The system's programs do this, since Node's heap would grow by 50 MB over a hundred thousand files. */
function stampLargeFolder(root: string, path: string): string {
  const script = `find "./$0" ! -type d | cut -c3- | grep -aEv "$1" | tr '\\n' '\\0' | xargs -0 ${statCommand()} -- | cksum`;
  const skipped = `${CACHE.source}|${REPORT.source}`
    .replaceAll('\\/', '/')
    .replaceAll('\\w', '[[:alnum:]_]');
  const env = { PATH: '/usr/bin:/bin', LC_ALL: 'C' };
  const { stdout } = spawnSync('/bin/sh', ['-c', script, relative(root, path), skipped], {
    cwd: root,
    env,
    encoding: 'utf8',
  });
  return stdout.endsWith(' 0\n') ? '' : stdout;
}

function stampOf(path: string, byContent: boolean): string {
  const { size = 0, mode, mtimeMs } = lstatSync(path, { throwIfNoEntry: false }) ?? {};
  return `${path} ${mode} ${size} ${byContent && size <= MAX_HASHED_BYTES ? digestFile(path) : mtimeMs}`;
}
