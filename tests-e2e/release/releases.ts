import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TempProject } from '@ci/testkit';
import { beforeAll, onTestFinished } from 'vitest';
import { exec, REPOSITORY } from './exec.js';

/** An earlier version of claude-iterate. */
export interface Release {
  commit: string;
  /** False in a copy of the source without its history, which cannot build the release. */
  isInHistory: boolean;
  /** The folder that holds its source and its build. */
  folder: string;
}

/** The releases at these commits. They are built side by side, before the file's first test. */
export function useReleases<Name extends string>(
  commits: Record<Name, string>,
): Record<Name, Release> {
  const scratch = mkdtempSync(join(tmpdir(), 'iterate-upgrade-'));
  const releases = Object.entries<string>(commits).map(([name, commit]): [string, Release] => {
    const { status } = spawnSync('git', ['cat-file', '-e', commit], { cwd: REPOSITORY });
    return [name, { commit, isInHistory: status === 0, folder: join(scratch, commit) }];
  });
  beforeAll(async () => {
    const present = releases.map(([, it]) => it).filter((it) => it.isInHistory);
    for (const release of present) await unpack(release);
    // A release's own script installs what it needs, and builds no more than its CLI.
    await Promise.all(
      present.map(({ folder }) => exec(folder, ['npm', 'start', '--', '--version'])),
    );
    return () => rmSync(scratch, { recursive: true });
  });
  return Object.fromEntries(releases) as Record<Name, Release>;
}

/** Starts a release's CLI in the project, with the project's environment and no other. */
export function startRelease(release: Release, project: TempProject, args: string[]): ChildProcess {
  const program = join(release.folder, 'apps/cli/dist/claude-iterate.cjs');
  const child = spawn(process.execPath, [program, ...args], {
    cwd: project.root,
    env: project.env,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  onTestFinished(async () => {
    if (child.kill()) await once(child, 'exit');
  });
  return child;
}

/** Kills a process as a crash would. It is an error if the process has ended by itself. */
export async function kill(child: ChildProcess): Promise<void> {
  if (!child.kill('SIGKILL')) throw new Error('The release ended before it could be killed');
  await once(child, 'exit');
}

async function unpack({ commit, folder }: Release): Promise<void> {
  mkdirSync(folder);
  await exec(REPOSITORY, ['git', 'archive', '--output', `${folder}.tar`, commit]);
  await exec(folder, ['tar', 'xf', `${folder}.tar`]);
  // Two builds must not both fetch the same pnpm into npx's cache, so each release does it here.
  const pnpm = await exec(folder, ['node', '--print', 'require("./package.json").packageManager']);
  await exec(folder, ['npx', '--yes', pnpm.trim(), '--version']);
}
