import { readFileSync } from 'node:fs';

/**
 * The start time of a live process, as an opaque token, or undefined if there is no such process.
 * The system reuses pids, but never with the same start time.
 */
export function processStartTime(pid: number): string | undefined {
  if (process.platform === 'linux') return readProcStat(pid)?.birth;
  // The module is loaded here, since it would add a few milliseconds to every command's start-up.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { stdout } = spawnSync('/bin/ps', ['-o', 'lstart=', '-p', String(pid)], {
    encoding: 'utf8',
    env: { TZ: 'UTC' },
  });
  return stdout.replace(/\W/g, '') || undefined;
}

/** Reads a live process's parent, session and start time (`birth`) from /proc. A zombie is dead. */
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
