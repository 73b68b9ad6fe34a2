import { join, relative } from 'node:path';
import { realPath } from '@ci/files/internal';
import {
  type Delivery,
  deliver,
  findArtifactProblem,
  findConflicts,
  readEntry,
  storeArtifacts,
} from '@ci/sandbox/internal';
import { type Conclusion, listSome } from '@ci/schema/internal';
import type { Run } from '../../engine/run.js';
import { countLines } from './diff.js';
import type { StepInFolder } from './step-folder.js';

const MOST_COUNTED = 200;

/**
 * Stores a proven step's artifacts, and writes its read-write mounts back: all of that, or none.
 * `writtenAt` has the time at which this start last wrote each source.
 */
export async function handOver(
  run: Run,
  step: StepInFolder,
  writtenAt: Map<string, number>,
): Promise<Conclusion | undefined> {
  const { recorder } = run;
  const { deliveries, copiedAt } = step.place.harvest;
  const { artifacts } = step.definition;
  const shown = (path: string): string => relative(realPath(run.job.project.root), path);
  const fault = (problem: string, isBlameless: boolean): void =>
    recorder.record({ type: 'attempt.faulted', step: step.id, problem, isBlameless });

  const spoilt = artifacts.find(({ path }) => findArtifactProblem(step.root, path));
  if (spoilt) {
    fault(`its checks removed or replaced the artifact ${spoilt.name}`, false);
    return undefined;
  }
  const conflicts = findConflicts(deliveries, copiedAt);
  if (conflicts.length > 0) {
    const problem = `${listSome(conflicts.map(shown), 5)} changed while it worked`;
    fault(problem, true);
    // What another step wrote is built on at once. What a person wrote is theirs to look at first.
    if (conflicts.every((path) => (writtenAt.get(path) ?? 0) >= copiedAt)) return undefined;
    return {
      outcome: 'blocked',
      reason: `Nothing was written back, because of a conflict: ${problem}`,
      hint: `The step's versions are in ${step.root}. Run it again, and it starts from the files as they are now.`,
    };
  }

  const changed = deliveries.filter(isFile);
  const files = changed.map((it, index) => ({
    path: shown(it.source),
    ...(index < MOST_COUNTED ? countLines(it) : { added: 0, removed: 0 }),
  }));
  storeArtifacts(
    step.store,
    Object.fromEntries(artifacts.map(({ file, path }) => [file, join(step.root, path)])),
  );
  deliver(deliveries);
  for (const { source } of deliveries) writtenAt.set(source, Date.now());
  recorder.record({
    type: 'step.delivered',
    step: step.id,
    changes: { files, count: files.length },
    artifacts: artifacts.map(({ name, file }) => ({ name, path: join(step.store, file) })),
  });
  // What it wrote back may have been the pipeline itself.
  await run.site.guard.inspect(step);
  return undefined;
}

function isFile({ copy, before }: Delivery): boolean {
  const entry = readEntry(copy) ?? before;
  return entry !== undefined && entry.kind !== 'folder';
}
