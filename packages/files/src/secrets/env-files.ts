import { readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { parse } from 'dotenv';
import { readFolder } from '../list-folder.js';
import { isEnvFile } from './secret-files.js';

const MAX_BYTES = 1024 * 1024;
/** The default parser's time is the square of the number of blank lines. */
const SCANNER = { fast: true };
const LIST_UNTRACKED = ['-c', 'core.fsmonitor=false', 'ls-files', '-z', '--others', '--directory'];

/**
 * The absolute paths of the env files that git does not track, anywhere in the repository that `root` is in. Of a
 * folder in which nothing is tracked, such as `node_modules` or a project outside git, only the top is searched.
 */
export function findEnvFiles(root: string, env: NodeJS.ProcessEnv): string[] {
  // The module is loaded here, since it would add a few milliseconds to every command's start-up.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { status, stdout } = spawnSync('git', [...LIST_UNTRACKED, '--', ':/'], {
    cwd: root,
    env: { ...env, GIT_DIR: undefined, GIT_INDEX_FILE: undefined, GIT_WORK_TREE: undefined },
    encoding: 'utf8',
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  return selectEnvFiles(root, status === 0 ? stdout.split('\0') : undefined);
}

/** The absolute paths of the env files among these paths within `root`. A folder's path ends in a slash. */
export function selectEnvFiles(root: string, paths = ['./']): string[] {
  return paths
    .flatMap((path) =>
      path.endsWith('/') ? readFolder(join(root, path)).map(({ name }) => path + name) : path,
    )
    .filter((path) => isEnvFile(path) || basename(path) === '.envrc')
    .map((path) => join(root, path));
}

/** The variables of an env file. One that cannot be read has none, and neither has a pipe or a folder. */
export function readEnvFile(path: string): [name: string, value: string][] {
  let text = '';
  try {
    const stats = statSync(path);
    if (stats.isFile() && stats.size <= MAX_BYTES) text = legacyHookDecode(readFileSync(path));
  } catch {
    return [];
  }
  // For dotenv any `#` begins a comment, but for a shell and for Docker one within a word does not.
  const asShell = Object.entries(parse(text.replace(/(?<=[^\s"'#])#/g, '\x01'), SCANNER));
  return [
    ...Object.entries(parse(text, SCANNER)),
    ...asShell.map(([name, value]): [string, string] => [name, value.replaceAll('\x01', '#')]),
  ];
}
