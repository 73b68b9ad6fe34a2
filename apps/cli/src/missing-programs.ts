import { findExecutable } from '@ci/agent/internal';

/** The programs that detected checks begin with, and that are not installed. */
export function findMissingPrograms(
  checks: string[],
  options: { cwd: string; env: NodeJS.ProcessEnv },
): string[] {
  const programs = new Set(checks.map((check) => check.replace(/ .*/, '')));
  return [...programs].filter((program) => !findExecutable(program, options));
}
