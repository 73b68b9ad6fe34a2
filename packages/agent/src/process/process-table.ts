import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { readProcStat } from '@ci/files/internal';

export interface ProcessEntry {
  pid: number;
  parent: number;
  /** The process's session, or its process group where `ps` does not report sessions. */
  session: number;
  birth: string;
  /** Whether the process's environment contains the mark. */
  marked: boolean;
}

/**
 * Lists every live process. A process older than the one with the pid `bornAfter` is assumed to
 * have no mark.
 */
export function readProcessTable(mark: string, bornAfter = 0): ProcessEntry[] {
  return process.platform === 'linux' ? readFromProc(mark, bornAfter) : readFromPs(mark);
}

function readFromProc(mark: string, bornAfter: number): ProcessEntry[] {
  const since = Number(readProcStat(bornAfter)?.birth ?? 0);
  return readdirSync('/proc').flatMap((name) => {
    const pid = Number(name);
    const stat = Number.isInteger(pid) && readProcStat(pid);
    return stat
      ? [{ pid, ...stat, marked: Number(stat.birth) >= since && hasInEnvironment(pid, mark) }]
      : [];
  });
}

function hasInEnvironment(pid: number, mark: string): boolean {
  try {
    return readFileSync(`/proc/${pid}/environ`).includes(mark);
  } catch {
    // The process has just ended, or belongs to another user.
    return false;
  }
}

export function readFromPs(mark: string): ProcessEntry[] {
  const table = execFileSync(
    '/bin/ps',
    ['axeww', '-o', 'pid=,ppid=,pgid=,stat=,lstart=,command='],
    {
      encoding: 'utf8',
      env: { TZ: 'UTC' },
      maxBuffer: Number.POSITIVE_INFINITY,
    },
  );
  const rows = table.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +(.{24})(.*)$/gm);
  return Array.from(rows, ([, pid, parent, group, birth = '', command = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    session: Number(group),
    birth,
    marked: command.includes(mark),
  }));
}
