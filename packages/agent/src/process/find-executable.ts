import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';

/** The absolute path of a program, found as a shell would find it. */
export function findExecutable(
  command: string,
  { cwd, env }: { cwd: string; env: NodeJS.ProcessEnv },
): string | undefined {
  const folders = command.includes('/') ? [''] : (env.PATH?.split(delimiter) ?? []);
  return folders.map((folder) => resolve(cwd, folder, command)).find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
