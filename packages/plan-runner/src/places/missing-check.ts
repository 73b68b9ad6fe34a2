import type { CheckResult } from '@ci/schema';

/** How package managers and build tools say that they have no script, target or subcommand of that name. */
const NO_SUCH_COMMAND =
  /^(npm (error|ERR!) Missing script|Unknown command: "|\s*\[?ERR_PNPM_NO_SCRIPT|.*Command "[^"]+" not found|.*Couldn't find a script named|error: Script not found|make: \*\*\* No rule to make target [^,]+$|error: no such (sub)?command|go \S+: unknown command|Task '.+' not found in|.*Unknown lifecycle phase|\S*python[\d.]*: No module named|error: Failed to spawn|.*\bsh: (\d+: |line \d+: )?\S+: (command )?not found$|.*ERR_PNPM_RECURSIVE_RUN_NO_SCRIPT|.*spawn ENOENT$)/m;

/** How shells and interpreters say that the file which they are to run is not there. */
const NO_SUCH_FILE =
  /^(\S*sh: \d+: (cannot|Can't) open|\S*python[\d.]*: can't open file|\s*requireStack: \[\]|Could not find '|npm (error|ERR!) enoent Could not read package\.json)/m;

/** Longer output comes from tests that did run, and those may quote any of these messages. */
const MAX_ERROR_OUTPUT_LENGTH = 2000;

const WRITE_DENIED = /read-only file system|\bEROFS\b|\bEPERM: operation not permitted/i;

/** Whether a command failed only because it cannot be found, or cannot work in the sandbox. Pure. */
export function findMissing(
  exitCode: number | undefined,
  output: string,
  isSandboxed: boolean,
): CheckResult['missing'] {
  if (!exitCode) return undefined;
  if (exitCode === 127) return 'command';
  if (isSandboxed && WRITE_DENIED.test(output)) return 'access';
  if (output.length > MAX_ERROR_OUTPUT_LENGTH) return undefined;
  if (NO_SUCH_COMMAND.test(output)) return 'command';
  return NO_SUCH_FILE.test(output) ? 'file' : undefined;
}
