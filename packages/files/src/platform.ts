import { existsSync, readdirSync, readFileSync } from 'node:fs';

// All that differs between Linux and macOS. Linux describes its processes in /proc, and macOS through `ps`.

export const isLinux = (): boolean => process.platform === 'linux';
export const isMacOs = (): boolean => process.platform === 'darwin';

export interface ProcessEntry {
  pid: number;
  parent: number;
  /** The process's session, or on macOS its process group. */
  session: number;
  birth: string;
  /** Whether the process has the mark. */
  marked: boolean;
}

/** What tells our processes from all others. A process matches if its own mark begins with this one. */
export interface Mark {
  /** An entry of the environment. */
  variable: string;
  /** The same mark as a number of up to 19 digits, which Linux keeps in the limit on file locks. */
  digits: string;
}

const PRLIMIT = '/usr/bin/prlimit';
let mayLimitLocks: boolean | undefined;

/**
 * The words to put before a command, so that its processes are found even if their environment cannot be read.
 * `depth` is how many processes those words leave above the command's own.
 */
export function markingWords({ variable, digits }: Mark): { words: string[]; depth: number } {
  // macOS hides the environment of its own programs. A shell that has the mark as its name leads their group.
  if (!isLinux()) return { words: ['/bin/sh', '-c', '"$@"; exit', variable], depth: 1 };
  // A daemon such as Redis overwrites its environment. It keeps its limit on file locks, which Linux does not enforce.
  mayLimitLocks ??= existsSync(PRLIMIT) && readLockLimits('self')[1] === 'unlimited';
  return { words: mayLimitLocks ? [PRLIMIT, `--locks=${digits}:`, '--'] : [], depth: 0 };
}

/** Lists the live processes, apart from the kernel's own. One that is older than the process `bornAfter` is assumed to have no mark. */
export function readProcessTable(mark: Mark, bornAfter = 0): ProcessEntry[] {
  if (!isLinux())
    return parsePs(ps('axeww', '-o', 'pid=,ppid=,pgid=,stat=,lstart=,command='), mark);
  const since = Number(readStat(bornAfter)?.birth ?? 0);
  const hasMark = (pid: number): boolean =>
    readProc(pid, 'environ').includes(mark.variable) ||
    readLockLimits(pid)[0]?.startsWith(mark.digits) === true;
  const names = readdirSync('/proc');
  const kernelThreads = listKernelThreads();
  return names.flatMap((name) => {
    const pid = Number(name);
    const stat = Number.isInteger(pid) && !kernelThreads.has(name) && readStat(pid);
    return stat ? { pid, ...stat, marked: Number(stat.birth) >= since && hasMark(pid) } : [];
  });
}

/** The pids of the kernel's threads, which are often most of /proc. In a container, process 2 is an ordinary one. */
function listKernelThreads(): Set<string> {
  const isKernel = /^2 \(kthreadd\) . 0 0 0 /.test(readProc(2, 'stat'));
  return new Set(isKernel ? readProc(2, 'task/2/children').split(' ') : []);
}

/** Reads the table that `ps` prints, in which a command is followed by its environment. A zombie is dead. */
export function parsePs(table: string, mark: Mark): ProcessEntry[] {
  const rows = table.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +(.{24})(.*)$/gm);
  return Array.from(rows, ([, pid, parent, group, birth = '', command = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    session: Number(group),
    birth,
    marked: command.includes(mark.variable),
  }));
}

/** Reads `/proc/PID/stat`. Returns undefined for a process that is gone, or a zombie. */
export function parseProcStat(
  stat: string,
): (Omit<ProcessEntry, 'pid' | 'marked'> & { isInForeground: boolean }) | undefined {
  // The command's name comes first, in parentheses, and may hold any character.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [state, parent, group, session, , foreground] = fields;
  if (!state || state === 'Z') return undefined;
  const isInForeground = group === foreground;
  return {
    parent: Number(parent),
    session: Number(session),
    birth: fields[19] ?? '',
    isInForeground,
  };
}

/**
 * The start time of a live process, as an opaque token, or undefined if there is no such process.
 * The system reuses pids, but never with the same start time.
 */
export function processStartTime(pid: number): string | undefined {
  if (isLinux()) return readStat(pid)?.birth;
  return ps('-o', 'lstart=', '-p', String(pid)).replace(/\W/g, '') || undefined;
}

/** Whether this process may read from its terminal. The system stops a background job that does. */
export function isInForeground(): boolean {
  if (isLinux()) return readStat(process.pid)?.isInForeground === true;
  return ps('-o', 'stat=', '-p', String(process.pid)).includes('+');
}

/** The mount table is the only place that reveals a bind mount from the same device. macOS has no such mounts. */
export function readMountPoints(): string[] {
  const unescape = (_: string, code: string): string =>
    String.fromCharCode(Number.parseInt(code, 8));
  return readProc('self', 'mountinfo')
    .split('\n')
    .flatMap((line) => line.split(' ')[4]?.replace(/\\([0-7]{3})/g, unescape) ?? []);
}

/** The shell command that prints the name, mode, size and exact time of each file that follows it. */
export function statCommand(): string {
  return isLinux() ? "stat -c '%n %f %s %.9Y'" : "stat -f '%N %p %z %Fm'";
}

function readStat(pid: number): ReturnType<typeof parseProcStat> {
  return parseProcStat(readProc(pid, 'stat'));
}

/** The soft limit and the hard one. */
function readLockLimits(pid: number | 'self'): string[] {
  return /^Max file locks +(\w+) +(\w+)/m.exec(readProc(pid, 'limits'))?.slice(1) ?? [];
}

function readProc(pid: number | 'self', file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    // The process has just ended, or belongs to another user.
    return '';
  }
}

function ps(...args: string[]): string {
  // The module is loaded here, since it would add a few milliseconds to every command's start-up.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const options = {
    encoding: 'utf8',
    env: { TZ: 'UTC' },
    maxBuffer: Number.POSITIVE_INFINITY,
  } as const;
  return spawnSync('/bin/ps', args, options).stdout;
}

/**
 * Whether sandboxed commands may use loopback ports. On Linux they have a loopback of their own. On macOS it is the
 * user's, with every server that listens there, so it must be among the allowed hosts.
 */
export function mayBindLocally(hosts: string[], hasOwnLoopback = isLinux()): boolean {
  return hasOwnLoopback || hosts.some((host) => host === 'localhost' || host === '127.0.0.1');
}
