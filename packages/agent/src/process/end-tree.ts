import { randomInt, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { digestText } from '@ci/files';
import { type Mark, type ProcessEntry, readProcessTable } from '@ci/files/internal';

// Tool commands start their own session, so killing the agent's group misses them. They do
// inherit its environment, and a random mark in it is proof that a process is ours.

/** Claude Code takes about two seconds to end its tools after SIGTERM. */
const GRACE_MS = 3000;
const WIND_UP_MS = 1000;
const KILL_TIMEOUT_MS = 1000;
const POLL_MS = 20;

/** The mark is in the variable's name, so that a run within a run carries both marks. */
export function markVariable(mark: string): string {
  return `CLAUDE_ITERATE_MARK_${mark}`;
}

/**
 * The number of the next command. It begins at random, since two runners may use one mark, as when
 * they ask a client for its version.
 */
let commandNumber = randomInt(1e7);

/** A mark for one command's processes, which have the run's mark too. */
export function newCommandMark(mark: string): Mark & { value: string } {
  const { variable, digits } = markOfRun(mark);
  const value = randomUUID();
  return {
    variable: variable + value,
    digits: digits + String(commandNumber++ % 1e7).padStart(7, '0'),
    value,
  };
}

function markOfRun(mark: string): Mark {
  const digits = String(Number.parseInt(digestText(mark).slice(0, 9), 16)).padStart(11, '0');
  return { variable: `${markVariable(mark)}=`, digits: `7${digits}` };
}

/** Ends every process that carries the mark, and their descendants. Returns how many there were. */
export async function endMarkedProcesses(mark: string, graceMs = GRACE_MS): Promise<number> {
  return endTree({ mark: markOfRun(mark), graceMs });
}

export function hasMarkedProcesses(mark: string): boolean {
  return readProcessTable(markOfRun(mark)).some(({ marked }) => marked);
}

interface Tree {
  mark: Mark;
  /** The pid of the process that we started, which leads its session. */
  session?: number;
  /**
   * How many wrapper processes are above the program, starting with the one that we started. They
   * are not sent SIGTERM, since they would take the program down with them.
   */
  depth?: number;
  /** Whether the program gets SIGINT, and a moment to finish, before the other processes are ended. */
  interruptFirst?: boolean;
  graceMs?: number;
}

/**
 * Sends SIGTERM to the tree, and SIGKILL after the grace period. Returns how many processes it
 * found.
 */
export async function endTree({
  mark,
  session,
  depth = 0,
  interruptFirst,
  graceMs = GRACE_MS,
}: Tree): Promise<number> {
  const began = Date.now();
  // If a session is given, this process started the tree, so no member is older than this process.
  const bornAfter = session && process.pid;
  const lastSent = new Map<string, NodeJS.Signals | undefined>();
  const sessions = new Set([session]);
  const isRoot = (entry: ProcessEntry): boolean =>
    entry.marked || sessions.has(entry.session) || lastSent.has(identity(entry));

  for (;;) {
    const table = readProcessTable(mark, bornAfter);
    for (const it of table)
      if (it.marked && it.pid === it.session && it.pid !== process.pid) sessions.add(it.pid);
    const members = withDescendants(table, isRoot);
    const elapsed = Date.now() - began;
    if (members.length === 0 || elapsed > graceMs + KILL_TIMEOUT_MS) return lastSent.size;
    const generations = generationsOf(members, session ?? -1, depth);
    const isProgram = (member: ProcessEntry): boolean => generations.get(member.pid) === depth;
    const isWindingUp = interruptFirst && elapsed < WIND_UP_MS && members.some(isProgram);
    for (const member of members) {
      const isWrapper = (generations.get(member.pid) ?? depth) < depth;
      const gentle = isProgram(member) ? 'SIGINT' : undefined;
      const signal = elapsed >= graceMs ? 'SIGKILL' : isWindingUp || isWrapper ? gentle : 'SIGTERM';
      if (signal && signal !== lastSent.get(identity(member))) send(member, signal);
      lastSent.set(identity(member), signal);
    }
    await sleep(POLL_MS);
  }
}

function withDescendants(
  table: ProcessEntry[],
  isRoot: (entry: ProcessEntry) => boolean,
): ProcessEntry[] {
  const others = table.filter(({ pid }) => pid !== process.pid);
  const members = new Set(others.filter(isRoot));
  for (const { pid } of members) {
    for (const entry of others) if (entry.parent === pid) members.add(entry);
  }
  return [...members];
}

/** How far below the process `top` each member is, down to `depth`. */
function generationsOf(members: ProcessEntry[], top: number, depth: number): Map<number, number> {
  const generations = new Map([[top, 0]]);
  for (const [pid, generation] of generations) {
    for (const child of generation < depth ? members.filter(({ parent }) => parent === pid) : [])
      generations.set(child.pid, generation + 1);
  }
  return generations;
}

function identity({ pid, birth }: ProcessEntry): string {
  return `${pid} ${birth}`;
}

function send({ pid }: ProcessEntry, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // The process has just ended, or runs as another user.
  }
}
