import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const PROJECT_CONFIG = '.claude-iterate.json';

const STICKY = 0o1000;

/** The nearest folder upward that has our config or workspaces; failing that, `cwd` itself. */
export function findProjectRoot(cwd: string, home: string): string {
  const folders = [cwd];
  for (let folder = cwd; dirname(folder) !== folder; folder = dirname(folder)) {
    folders.push(dirname(folder));
  }
  // Outside git there is no edge to stop at. Config names commands to run, and the agent may
  // edit all that is under it, so the search stays out of the home folder and shared ones.
  const repository = folders.findIndex((folder) => existsSync(join(folder, '.git')));
  const end =
    repository >= 0
      ? repository + 1
      : folders.findIndex((folder) => folder === home || !isPersonal(folder));
  return folders.slice(0, end).find(isProject) ?? cwd;
}

function isProject(folder: string): boolean {
  return [PROJECT_CONFIG, 'claude-iterate/workspaces'].some((it) => existsSync(join(folder, it)));
}

function isPersonal(folder: string): boolean {
  const { uid, mode } = statSync(folder);
  return uid === process.getuid?.() && (mode & STICKY) === 0;
}
