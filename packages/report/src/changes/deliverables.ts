import type { Reading } from '../followed-workspace.js';
import type { Deliverables, FileDiff, FileRequest } from '../model.js';
import { readArtifacts } from './artifacts.js';
import { readNetChange } from './net-change.js';
import { type DiffSource, readDiffs } from './read-diffs.js';

export async function readDeliverables(
  source: DiffSource,
  reading: Reading,
): Promise<Deliverables> {
  const { subject, snapshot } = reading;
  return {
    change: await readNetChange(source, reading),
    isUnlanded: subject.kind === 'spans' && subject.isUnlanded,
    artifacts: readArtifacts(source, snapshot.run?.steps ?? []),
  };
}

/** One file of an attempt, of the net change or of a step's artifacts, though it was too large to come with the rest. */
export async function readLargeFile(
  whole: DiffSource,
  reading: Reading,
  request: FileRequest,
): Promise<FileDiff | undefined> {
  const source = { ...whole, only: request.path };
  if ('net' in request) return (await readNetChange(source, reading))?.files[0];
  if ('artifactOf' in request) {
    const steps = reading.snapshot.run?.steps.filter(({ key }) => key === request.artifactOf);
    return readArtifacts(source, steps ?? [])[request.artifactOf]?.[0];
  }
  const entry = reading.entries[request.entry];
  return (await readDiffs(source, entry ? [[0, entry]] : []))[0]?.files[0];
}
