import { existsSync, lstatSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { listFolder, statIfPresent } from '@ci/files';
import { readGitDir } from '@ci/git/internal';

/**
 * The files and folders that Claude Code's or Codex's sandbox keeps a command from creating, in
 * addition to those in `.claude`.
 */
const GUARDED = [
  '.bash_profile',
  '.bashrc',
  '.claude',
  '.gemini',
  '.gitconfig',
  '.gitmodules',
  '.idea',
  '.mcp.json',
  '.opencode',
  '.profile',
  '.ripgreprc',
  '.vscode',
  '.zprofile',
  '.zshrc',
  'opencode.json',
  'opencode.jsonc',
];

/**
 * Removes the placeholders that a killed client left behind, which would otherwise count as its
 * work. While a command runs, bubblewrap keeps an empty, read-only file at each guarded path that
 * is missing.
 */
export function removePlaceholders(root: string): void {
  const own = join(root, '.claude');
  const inOwn = statIfPresent(own)?.isDirectory()
    ? listFolder(own).map((name) => join(own, name))
    : [];
  const locks = gitDirsOf(root).map((folder) => join(folder, 'config.lock'));
  for (const path of [...GUARDED.map((name) => join(root, name)), ...inOwn, ...locks]) {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats?.isFile() && stats.size === 0 && (stats.mode & 0o222) === 0)
      rmSync(path, { force: true });
  }
}

/** A worktree has a git folder of its own, within that of its repository. */
function gitDirsOf(folder: string): string[] {
  const marker = join(folder, '.git');
  if (!existsSync(marker)) return dirname(folder) === folder ? [] : gitDirsOf(dirname(folder));
  if (lstatSync(marker).isDirectory()) return [marker];
  const gitDir = readGitDir(folder);
  return [gitDir, join(gitDir, '../..')];
}
