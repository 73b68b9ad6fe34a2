import { setTimeout as sleep } from 'node:timers/promises';
import { type ProcessEntry, readProcessTable } from './process-table.js';

// Tool commands start their own session, so killing the agent's group misses them. They do
// inherit its environment, and a random mark in it is proof that a process is ours.

/** Claude Code takes about two seconds to end its tools after SIGTERM. */
const GRACE_MS = 3000;
const KILL_PATIENCE_MS = 1000;
const POLL_MS = 20;

/** The mark is in the variable's name, so that a run within a run carries both marks. */
export function markVariable(mark: string): string {
  return `CLAUDE_ITERATE_MARK_${mark}`;
}

/** Ends every process that carries the mark, and their descendants. Gives how many there were. */
export async function endMarkedProcesses(mark: string, graceMs = GRACE_MS): Promise<number> {
  return endTree({ mark: `${markVariable(mark)}=`, graceMs });
}

/** Asks with SIGTERM, and after the grace insists with SIGKILL. */
export async function endTree(tree: {
  mark: string;
  session?: number;
  graceMs?: number;
}): Promise<number> {
  const killAt = Date.now() + (tree.graceMs ?? GRACE_MS);
  // With a session, the tree is one that we started, so nothing in it is older than we are.
  const bornAfter = tree.session && process.pid;
  const seen = new Set<string>();
  const isRoot = (entry: ProcessEntry): boolean =>
    entry.marked || entry.session === tree.session || seen.has(identity(entry));

  for (;;) {
    const members = withDescendants(readProcessTable(tree.mark, bornAfter), isRoot);
    if (members.length === 0 || Date.now() > killAt + KILL_PATIENCE_MS) return seen.size;
    for (const member of members) {
      if (Date.now() >= killAt) send(member, 'SIGKILL');
      else if (!seen.has(identity(member))) send(member, 'SIGTERM');
      seen.add(identity(member));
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

function identity({ pid, birth }: ProcessEntry): string {
  return `${pid} ${birth}`;
}

function send({ pid }: ProcessEntry, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has just ended, or runs as another user.
  }
}
