import { readFileSync } from 'node:fs';

/**
 * When a live process began, as an opaque token; undefined if there is no such process.
 * The system hands a pid out again, but never with the same birth.
 */
export function processBirth(pid: number): string | undefined {
  if (process.platform === 'linux') return readProcStat(pid)?.birth;
  // Loaded here, since it would cost every command's start-up a few milliseconds.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { stdout } = spawnSync('/bin/ps', ['-o', 'lstart=', '-p', String(pid)], {
    encoding: 'utf8',
    env: { TZ: 'UTC' },
  });
  return stdout.replace(/\W/g, '') || undefined;
}

/** What Linux knows of a live process. A zombie is not alive. */
export function readProcStat(
  pid: number,
): { parent: number; session: number; birth: string } | undefined {
  let stat: string;
  try {
    stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  } catch {
    return undefined;
  }
  // The command's name comes first, in parentheses, and may hold any character.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (fields[0] === 'Z') return undefined;
  return { parent: Number(fields[1]), session: Number(fields[3]), birth: fields[19] ?? '' };
}
