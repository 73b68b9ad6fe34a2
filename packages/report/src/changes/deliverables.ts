import type { WorkspaceReading } from '../followed-workspace.js';
import type { Deliverables, FileDiff, FileRequest } from '../model.js';
import { readArtifacts } from './artifacts.js';
import { readNetChange } from './net-change.js';
import { type DiffSource, readDiffs } from './read-diffs.js';

export async function readDeliverables(
  source: DiffSource,
  reading: WorkspaceReading,
): Promise<Deliverables> {
  const { changeLocation, snapshot } = reading;
  return {
    change: await readNetChange(source, reading),
    isUnlanded: changeLocation.kind === 'spans' && changeLocation.isUnlanded,
    stamp: reading.overview.changeStamp,
    artifacts: readArtifacts(source, snapshot.run?.steps ?? []),
  };
}

/**
 * Reads one file that was too large to send with the rest: from an attempt, from the net change or
 * from a step's artifacts.
 */
export async function readLargeFile(
  whole: DiffSource,
  reading: WorkspaceReading,
  request: FileRequest,
): Promise<FileDiff | undefined> {
  const source = { ...whole, only: request.path };
  if ('net' in request) return (await readNetChange(source, reading))?.files[0];
  if ('artifactOf' in request) {
    const steps = reading.snapshot.run?.steps.filter(({ key }) => key === request.artifactOf);
    return readArtifacts(source, steps ?? [])[request.artifactOf]?.files[0];
  }
  const entry = reading.entries[request.entry];
  return (await readDiffs(source, entry ? [[0, entry]] : []))[0]?.files[0];
}
