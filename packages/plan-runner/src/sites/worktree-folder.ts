import { tmpdir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { makePrivateFolder } from '@ci/files/internal';
import type { Repository } from '@ci/sandbox/internal';
import type { Project } from '@ci/workspace';
import { digestText } from '../engine/digest.js';

/** The name of the folder with a workspace's worktrees. A copy of the project gets another. */
export function worktreeFolderName({ name, path }: { name: string; path: string }): string {
  return `${name.slice(0, 40)}-${digestText(path).slice(0, 10)}`;
}

/** Makes the folder that all worktrees go under: outside the repository and, if it can be, one that outlasts a reboot. */
export function makeWorktreesHome({ root, home }: Project, { env, prefix }: Repository): string {
  const { XDG_STATE_HOME = '' } = env;
  const state = isAbsolute(XDG_STATE_HOME) ? XDG_STATE_HOME : join(home, '.local/state');
  const top = resolve(root, prefix.replace(/[^/]+/g, '..'));
  const folder = `${state}/`.startsWith(`${top}/`)
    ? join(tmpdir(), `claude-iterate-worktrees-${process.getuid?.()}`)
    : join(state, 'claude-iterate/worktrees');
  makePrivateFolder(folder);
  return folder;
}
