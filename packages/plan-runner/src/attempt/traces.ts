import { rmSync } from 'node:fs';
import { digestFile, digestText, filesUnder, makeFolder, statIfPresent } from '@ci/files';
import type { Progress } from '@ci/schema';
import { readStatusFile, type StatusReading } from '@ci/status';
import type { Step } from '../model/step.js';

const LARGEST_HASHED_BYTES = 1024 * 1024;

/** What an agent left in its status file and its notes, as against the project. */
export interface Traces extends StatusReading {
  madeHeadway: boolean;
}

/** Marks how the status file, TODO.md and working/ stand, and gives a way to see what became of them. */
export function watchTraces(step: Step, lastProgress: Progress | undefined): () => Traces {
  const { statusFile, workingDir, policy } = step;
  if (policy.startsClean) return () => ({ ...readStatusFile(statusFile), madeHeadway: false });

  makeFolder(workingDir);
  const { claim: earlier, problem } = readStatusFile(statusFile);
  // Touching the file, or editing another field of it, must not revive an old claim.
  if (earlier?.complete || problem) rmSync(statusFile, { force: true, recursive: true });
  const progress = earlier?.progress ?? lastProgress;
  const statusBefore = stampOf(statusFile);
  const notesBefore = digestNotes(step);

  return () => {
    const reading = stampOf(statusFile) === statusBefore ? {} : readStatusFile(statusFile);
    const rose = (reading.claim?.progress?.completed ?? 0) > (progress?.completed ?? 0);
    return { ...reading, madeHeadway: rose || digestNotes(step) !== notesBefore };
  };
}

// The content is part of the stamp, because some disks keep time only to the second.
function stampOf(path: string): string {
  const stats = statIfPresent(path);
  return `${stats?.ino} ${stats?.mtimeMs} ${digestFile(path)}`;
}

function digestNotes({ todoFile, workingDir }: Step): string {
  const stamps = [todoFile, ...filesUnder(workingDir)].map((path) => {
    const { size = 0, mtimeMs } = statIfPresent(path) ?? {};
    return `${path} ${size > LARGEST_HASHED_BYTES ? mtimeMs : digestFile(path)}`;
  });
  return digestText(stamps.join('\n'));
}
