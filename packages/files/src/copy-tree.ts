import { execFile } from 'node:child_process';
import { chmodSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { IterateError } from '@ci/schema';
import { makeFolder } from './make-folder.js';
import { isWithin } from './paths.js';

export interface CopyOptions {
  /** Absolute paths that are not copied. */
  leaveOut: string[];
  env: NodeJS.ProcessEnv;
  signal?: AbortSignal;
}

const MAX_ARGUMENTS = 500;

/** Copies a file or folder with its modes, times and links. `cp` does that faster than Node can. */
export async function copyTree(from: string, to: string, options: CopyOptions): Promise<void> {
  makeFolder(dirname(to));
  const holdsLeftOut = (path: string): boolean => options.leaveOut.some((it) => isWithin(it, path));
  const stats = statSync(from);
  if (!stats.isDirectory()) return cp([from, to], options);
  if (!holdsLeftOut(from)) return cp([`${from}/.`, to], options);

  makeFolder(to);
  const names = readdirSync(from).filter((name) => !options.leaveOut.includes(join(from, name)));
  const whole = names.map((name) => join(from, name)).filter((path) => !holdsLeftOut(path));
  for (let at = 0; at < whole.length; at += MAX_ARGUMENTS)
    await cp([...whole.slice(at, at + MAX_ARGUMENTS), to], options);
  for (const name of names.filter((it) => holdsLeftOut(join(from, it))))
    await copyTree(join(from, name), join(to, name), options);
  chmodSync(to, stats.mode);
}

async function cp(paths: string[], { env, signal }: CopyOptions): Promise<void> {
  try {
    await promisify(execFile)('/bin/cp', ['-a', ...paths], { env, signal });
  } catch (cause) {
    const [stderr] = String((cause as { stderr?: string }).stderr || cause).split('\n');
    throw new IterateError('NOT_COPIED', `A folder could not be copied: ${stderr}`, {
      hint: 'Check that you can read all of it and that the disk has room.',
      cause,
    });
  }
}
