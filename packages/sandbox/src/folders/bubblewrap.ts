import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { isWithin } from '@ci/files';
import { isLinux } from '@ci/files/internal';
import { errorCode } from '@ci/schema';
import { outermost } from '../outermost.js';
import { gitFoldersOf } from './git-folders.js';
import { type Mount, outermostFirst } from './mount.js';

/** What a step may do with the machine's files. All paths are absolute, with their links resolved. */
export interface Confinement {
  folder: string;
  mounts: Mount[];
  /**
   * Paths that cannot be written at their real location. Their git folders cannot be written
   * either.
   */
  readOnly: string[];
  /** Paths that can be written even though they lie within a read-only path. */
  writable: string[];
  /** Folders that look empty, by whichever path they are reached. */
  hidden: string[];
}

// Without its own /proc, a step could reach any file through another process's root. With root's
// capabilities, it could undo the mounts.
const BASE = [
  '--bind',
  '/',
  '/',
  '--dev',
  '/dev',
  '--unshare-pid',
  '--proc',
  '/proc',
  '--cap-drop',
  'ALL',
  // Root keeps its access to other users' files. These capabilities cannot bypass a read-only
  // mount.
  ...(process.getuid?.() === 0 ? ['DAC_OVERRIDE', 'FOWNER', 'CHOWN'] : []).flatMap((it) => [
    '--cap-add',
    `CAP_${it}`,
  ]),
  '--die-with-parent',
];

const PROBE_MS = 10_000;

/** Why bubblewrap cannot be used here, or undefined if it can. */
export async function findBubblewrapProblem(env: NodeJS.ProcessEnv): Promise<string | undefined> {
  if (!isLinux()) return 'bubblewrap is for Linux only';
  try {
    await promisify(execFile)('bwrap', [...BASE, '/bin/sh', '-c', ':'], { env, timeout: PROBE_MS });
    return undefined;
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return 'bubblewrap (bwrap) is not installed';
    const reason = (error as { stderr?: string }).stderr?.trim().split('\n')[0];
    return `bubblewrap is not permitted to run${reason ? ` (${reason})` : ''}`;
  }
}

/**
 * Returns the wrapper that confines a command. Read-write mounts must already be copied into the
 * folder.
 */
export function confine({ folder, mounts, readOnly, writable, hidden }: Confinement): {
  words: string[];
  depth: number;
} {
  const present = (paths: string[]): string[] =>
    outermost(paths.filter((path) => existsSync(path)));
  const masks = present(hidden);
  const mounted = outermostFirst(mounts).flatMap((mount) => {
    const target = join(folder, mount.target);
    if (mount.mode === 'readwrite') {
      const isNested = mounts.some((it) => it !== mount && isWithin(mount.target, it.target));
      return isNested ? ['--bind', target, target] : [];
    }
    const within = masks.filter((path) => isWithin(path, mount.source));
    return [
      '--ro-bind',
      mount.source,
      target,
      ...within.flatMap((path) => mask(target + path.slice(mount.source.length))),
    ];
  });
  const words = [
    'bwrap',
    ...BASE,
    ...present([...readOnly, ...readOnly.flatMap(gitFoldersOf)]).flatMap((path) => [
      '--ro-bind',
      path,
      path,
    ]),
    ...present(writable).flatMap((path) => ['--bind', path, path]),
    ...masks.flatMap((path) => ['--tmpfs', path]),
    '--bind',
    folder,
    folder,
    ...mounted,
    ...masks.flatMap((path) => ['--remount-ro', path]),
    '--chdir',
    folder,
    '--',
  ];
  // Two processes are above the command: bubblewrap itself, and the init process that it starts.
  return { words, depth: 2 };
}

function mask(path: string): string[] {
  return ['--tmpfs', path, '--remount-ro', path];
}
