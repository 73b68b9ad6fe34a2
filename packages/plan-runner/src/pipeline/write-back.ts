import { dirname, join, relative } from 'node:path';
import { filesUnder, realPath, sweepDrafts } from '@ci/files';
import { readEntry } from '@ci/files/internal';
import {
  type Delivery,
  deliver,
  findArtifactProblem,
  findConflicts,
  isDelivered,
  keepVersions,
  storeArtifacts,
} from '@ci/sandbox/internal';
import { listSome } from '@ci/schema';
import type { Candidate } from '../model/attempt.js';
import type { EventLog } from '../model/event-log.js';
import type { Landing } from '../model/integrator.js';
import type { PipelineStep } from './compile-steps.js';
import { countLines } from './folder-diff.js';
import type { FolderPlace } from './folder-place.js';

const MAX_COUNTED = 200;

interface Parts {
  /** The project's root folder. */
  root: string;
  log: EventLog;
  /** The places of the run's other steps. */
  others: () => FolderPlace[];
}

/**
 * Stores a proven step's artifacts, and writes its read-write mounts back. It does all of that or
 * none of it.
 */
export function writeBack(
  place: FolderPlace,
  candidate: Candidate,
  { root, log, others }: Parts,
): Landing {
  const { step } = place;
  const { deliveries = [], copiedAt = 0 } = place.harvest ?? {};
  const { artifacts } = step.definition;
  const shown = (path: string): string => relative(realPath(root), path);
  function sendBack(problem: string, isBlameless: boolean): Landing {
    log.record({ type: 'attempt.faulted', step: step.id, problem, isBlameless });
    const work = { ...candidate.work, problems: [problem] };
    return { kind: 'returned', candidate: { ...candidate, work } };
  }

  const broken = artifacts.find(({ path }) => findArtifactProblem(step.root, path));
  if (broken) return sendBack(`its checks removed or replaced the artifact ${broken.name}`, false);
  const conflicts = findConflicts(deliveries, copiedAt);
  if (conflicts.length > 0) {
    const problem = `${listSome(conflicts.map(shown), 5)} changed while it worked`;
    const returned = sendBack(problem, true);
    // If other steps made the changes, this step runs again at once. If a person did, the run stops
    // so that they can look.
    if (areAllByOthers(conflicts, others())) return returned;
    const reason = `Nothing was written back, because of a conflict: ${problem}`;
    const hint = `The step's versions are in ${step.root}. Run it again, and it starts from the files as they are now.`;
    return { kind: 'stopped', conclusion: { outcome: 'blocked', reason, hint } };
  }

  const files = deliveries.filter(isFile).map((it, index) => ({
    path: shown(it.source),
    ...(index < MAX_COUNTED ? countLines(it) : { added: 0, removed: 0 }),
  }));
  storeArtifacts(
    step.store,
    Object.fromEntries(artifacts.map(({ file, path }) => [file, join(step.root, path)])),
  );
  keepVersions(
    join(step.folder, '../../delivered'),
    deliveries.map((it) => ({ ...it, path: shown(it.source) })),
  );
  deliver(deliveries);
  log.record({
    type: 'step.delivered',
    step: step.id,
    changes: { files, count: files.length },
    artifacts: artifacts.map(({ name, file }) => ({ name, path: join(step.store, file) })),
  });
  return { kind: 'landed' };
}

/** Removes the temp files that a runner left among the user's files if it was killed during a write-back. */
export function sweepMounts(steps: PipelineStep[]): void {
  const mounts = steps.flatMap(({ definition }) => definition.mounts);
  const sources = new Set(
    mounts.flatMap(({ mode, source }) => (mode === 'readwrite' ? source : [])),
  );
  const folders = new Set([...sources].flatMap((it) => filesUnder(it)).map((it) => dirname(it)));
  for (const folder of folders) sweepDrafts(folder);
}

/**
 * Whether each of these source files matches another step's copy. Comparing contents works across
 * starts and after a kill.
 */
function areAllByOthers(sources: string[], others: FolderPlace[]): boolean {
  const wanted = new Set(sources);
  const written = others
    .flatMap(({ harvest }) => harvest?.deliveries ?? [])
    .filter((delivery) => wanted.has(delivery.source) && isDelivered(delivery));
  return new Set(written.map(({ source }) => source)).size === wanted.size;
}

function isFile({ copy, before }: Delivery): boolean {
  const entry = readEntry(copy) ?? before;
  return entry !== undefined && entry.kind !== 'folder';
}
