import { isSettled } from '@ci/status/internal';
import { checkWhereItIs } from '../attempt/checks.js';
import { type Check, checksOf, isVisible, recordingChecks } from '../model/check.js';
import { stateOf } from '../model/event-log.js';
import { failuresAmong } from '../model/proof.js';
import type { Step } from '../model/step.js';
import type { ProjectPlace } from '../places/project-place.js';
import { FileWatch } from '../protection/file-watch.js';
import type { IntegratorParts } from './parts.js';

/** In place, a failed step's work stays in the files. These are the checks of other steps that it has broken. */
export async function findDamage(
  step: Step,
  place: ProjectPlace,
  { job, log, protection, signal }: IntegratorParts,
): Promise<string[]> {
  const { attempts, results, touched, firstCheckpoint } = stateOf(log.state, step);
  const waiting = log.state.steps.filter((it) => it.id !== step.id && !isSettled(it));
  const wanted = new Set(waiting.flatMap(({ checks }) => checks));
  const shared = checksOf(job, log.state, step, attempts).filter(
    (check) => isVisible(check) && wanted.has(log.clean(check.command)),
  );
  if (shared.length === 0 || touched?.length === 0) return [];

  await place.look(`After ${step.id} ended`);
  const watch = new FileWatch(place.protectedFolder, log.state);
  await watch.noteUsersFiles();
  const emit: typeof log.record = (event) => log.record(event);
  const listener = recordingChecks(emit);
  const options = { signal, emit, listener, watch, known: results, untilSettled: false };
  const { result = [], inspection } = await checkWhereItIs(place, shared, options);
  await protection.record(step, inspection);
  const failing = failuresAmong(shared, result).map(({ check }) => check);

  const done = log.state.steps.filter(({ status }) => status === 'completed');
  const earlier = [...(log.state.baseline ?? []), ...done.flatMap((it) => it.results)];
  const resultsOf = ({ command }: Check): typeof earlier =>
    earlier.filter((it) => it.command === log.clean(command));
  const unknown = failing.filter((check) => resultsOf(check).length === 0);
  const failedBefore =
    unknown.length > 0 ? await place.findFailingAt(firstCheckpoint, unknown, signal) : [];
  return failing
    .filter((check) =>
      unknown.includes(check)
        ? !failedBefore.includes(check.command)
        : resultsOf(check).some(({ passed }) => passed),
    )
    .map(({ command }) => command);
}
