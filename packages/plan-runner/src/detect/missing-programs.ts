import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** A command's first word, after any variables that it sets, unless the shell would expand that word. */
const PROGRAM = /^\s*(?:\w+=[\w./:-]*\s+)*(\w[\w./+-]*|\.?\.?\/[\w./+-]+)(?:\s|$)/;

const LIST_MISSING = `for program; do
  case $program in */*) test -x "$program" ;; *) command -v "$program" >/dev/null ;; esac || echo "$program"
done`;

/**
 * The programs that these shell commands begin with, and that cannot be found. The shell is asked,
 * since it also knows its own commands, such as `cd`. None of the commands is run.
 */
export async function findMissingPrograms(
  commands: string[],
  options: { cwd: string; env: NodeJS.ProcessEnv },
): Promise<string[]> {
  const programs = new Set(commands.flatMap((command) => PROGRAM.exec(command)?.[1] ?? []));
  if (programs.size === 0) return [];
  const args = ['-c', LIST_MISSING, 'sh', ...programs];
  const { stdout } = await promisify(execFile)('/bin/sh', args, options);
  return stdout.split('\n').filter(Boolean);
}
