import { statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { IterateError } from '@ci/schema';

/**
 * With less room than this, a disk counts as full. The limit is higher if a command has reported a full disk,
 * since that command may then have deleted its own output.
 */
const LEAST_BYTES = { silent: 256 * 1024, reported: 1024 ** 3 };

const REPORT = /no space left on device|disk quota exceeded|ENOSPC/i;

/**
 * Keeps a full disk from being taken for a fault of the work. `output` is what a failed command has printed.
 * @throws IterateError if the disk of that folder is full.
 */
export function refuseIfDiskIsFull(folder: string, output = ''): void {
  const error = findFullDisk(folder, output);
  if (error) throw error;
}

/** The error for a full disk, if the disk of that folder is full. */
export function findFullDisk(folder: string, output = ''): IterateError | undefined {
  const isReported = REPORT.test(output);
  const least = LEAST_BYTES[isReported ? 'reported' : 'silent'];
  const full = [folder, ...(isReported ? [tmpdir()] : [])].find((it) => readFreeBytes(it) < least);
  if (!full) return undefined;
  return new IterateError('DISK_FULL', `The disk that holds ${full} is full`, {
    hint: 'Make room, and run it again. The work so far is kept.',
  });
}

function readFreeBytes(folder: string): number {
  try {
    const { blocks, bavail, bfree, bsize, files, ffree } = statfsSync(folder);
    if (files > 0 && ffree === 0) return 0;
    // Some disks do not give their size.
    return blocks > 0 ? (process.getuid?.() === 0 ? bfree : bavail) * bsize : Infinity;
  } catch {
    return Infinity;
  }
}
