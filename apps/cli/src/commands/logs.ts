import { closeSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { listFolder, lockHolder, printable, statIfPresent } from '@ci/files';
import { openWorkspace } from '@ci/workspace';
import { workspaceFile } from '@ci/workspace/internal';
import { currentProject } from '../current-project.js';
import { whenOutputCloses } from '../output/descriptor.js';
import { print } from '../output/print.js';
import { createShortener } from '../output/short-log.js';

interface LogsFlags {
  follow?: boolean;
  all?: boolean;
  verbose?: boolean;
  json?: boolean;
}

const POLL_MS = 100;
const CHUNK_BYTES = 256 * 1024;

export async function logs(name: string, { follow, all, verbose, json }: LogsFlags): Promise<void> {
  const { path } = await openWorkspace(currentProject(), name);
  const listLogs = (): string[] =>
    listFolder(path)
      .filter((file) => /^iterate-.*\.log$/.test(file))
      .map((file) => join(path, file));
  const isLive = (): boolean => lockHolder(workspaceFile(path, 'runLock')) !== undefined;
  if (!json && listLogs().length === 0 && !(follow && isLive())) {
    return print([`${name} has no log yet. Start it: claude-iterate run ${name}`]);
  }

  let hasReader = true;
  whenOutputCloses(() => {
    hasReader = false;
  });
  const skipped = all ? [] : listLogs().slice(0, -1);
  const offsets = new Map<string, number>();
  const shorten = json || verbose ? (lines: string[]) => lines : createShortener();
  for (let isFollowing = true; isFollowing && hasReader; ) {
    // Whether the run is live is checked before reading, so that its last lines are not missed.
    isFollowing = follow === true && isLive();
    for (const file of json
      ? [workspaceFile(path, 'journal')]
      : listLogs().filter((it) => !skipped.includes(it))) {
      offsets.set(file, printLines(file, offsets.get(file) ?? 0, shorten));
    }
    if (isFollowing) await sleep(POLL_MS);
  }
}

/** Prints the complete lines that follow an offset, and returns the offset after them. */
function printLines(path: string, from: number, shorten: (lines: string[]) => string[]): number {
  if ((statIfPresent(path)?.size ?? 0) <= from) return from;
  const file = openSync(path, 'r');
  let offset = from;
  for (let size = CHUNK_BYTES; ; ) {
    const buffer = Buffer.allocUnsafe(size);
    const length = readSync(file, buffer, 0, size, offset);
    const end = buffer.subarray(0, length).lastIndexOf('\n');
    if (end < 0 && length < size) break;
    if (end < 0) size *= 2;
    const lines = end < 0 ? [] : shorten(printable(buffer.toString('utf8', 0, end)).split('\n'));
    if (lines.length > 0) print(lines);
    offset += end + 1;
  }
  closeSync(file);
  return offset;
}
