import { runChecksInRoot } from '../attempt/checks.js';
import { type Check, recordingChecks } from '../model/check.js';
import type { Emit } from '../model/event-log.js';
import type { ProjectPlace } from '../places/project-place.js';
import { FileWatch } from '../protection/file-watch.js';
import type { IntegratorParts } from './parts.js';

type Options = Pick<Parameters<typeof runChecksInRoot>[2], 'known' | 'untilSettled'>;

/** Runs checks on the user's files between attempts, and records them. */
export async function checkProject(
  place: ProjectPlace,
  checks: Check[],
  { log, signal }: IntegratorParts,
  options: Options,
): ReturnType<typeof runChecksInRoot> {
  const watch = new FileWatch(place.protectedFolder, log.state);
  await watch.noteUsersFiles();
  const emit: Emit = (event) => log.record(event);
  const listener = recordingChecks(emit);
  return runChecksInRoot(place, checks, { ...options, signal, emit, listener, watch });
}
