import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { readProcStat } from '@ci/files/internal';

export interface ProcessEntry {
  pid: number;
  parent: number;
  /** Its session or, where `ps` does not tell that, its process group. */
  session: number;
  birth: string;
  /** Whether its environment holds the text that was asked for. */
  marked: boolean;
}

/** Every live process. One that is older than the process `bornAfter` is taken to have no mark. */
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
    // It has just ended, or is another user's.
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
