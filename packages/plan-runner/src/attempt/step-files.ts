import { rmSync } from 'node:fs';
import { digestFile, digestText, filesUnder, makeFolder, statIfPresent } from '@ci/files';
import type { Progress } from '@ci/schema';
import type { Step } from '@ci/schema/internal';
import { readStatusFile, type StatusReading } from '@ci/status';

const MAX_HASHED_BYTES = 1024 * 1024;

/** What an agent did to its step's own files: the status file, TODO.md and the working folder. */
export interface StepFilesReading extends StatusReading {
  madeProgress: boolean;
}

/**
 * Notes the state of the status file, TODO.md and working/. Returns a function that reads what has
 * changed since.
 */
export function watchStepFiles(
  step: Step,
  lastProgress: Progress | undefined,
): () => StepFilesReading {
  const { statusFile, workingDir, policy } = step;
  if (policy.startsClean) return () => ({ ...readStatusFile(statusFile), madeProgress: false });

  makeFolder(workingDir);
  const { claim: earlier, problem } = readStatusFile(statusFile);
  // Touching the file, or editing another field of it, must not revive an old claim.
  if (earlier?.complete || problem) rmSync(statusFile, { force: true, recursive: true });
  const progress = earlier?.progress ?? lastProgress;
  const statusBefore = stampOf(statusFile);
  const workingBefore = digestWorkingFiles(step);

  return () => {
    const reading = stampOf(statusFile) === statusBefore ? {} : readStatusFile(statusFile);
    const rose = (reading.claim?.progress?.completed ?? 0) > (progress?.completed ?? 0);
    return { ...reading, madeProgress: rose || digestWorkingFiles(step) !== workingBefore };
  };
}

// The content is part of the stamp, because some disks keep time only to the second.
function stampOf(path: string): string {
  const stats = statIfPresent(path);
  return `${stats?.ino} ${stats?.mtimeMs} ${digestFile(path)}`;
}

function digestWorkingFiles({ todoFile, workingDir }: Step): string {
  const stamps = [todoFile, ...filesUnder(workingDir)].map((path) => {
    const { size = 0, mtimeMs } = statIfPresent(path) ?? {};
    return `${path} ${size > MAX_HASHED_BYTES ? mtimeMs : digestFile(path)}`;
  });
  return digestText(stamps.join('\n'));
}
