import type { Step } from '@ci/schema/internal';
import { isSettled } from '@ci/status/internal';
import { asList, type Check, checksOf, isVisible, pairUp } from '../model/check.js';
import { stateOf } from '../model/event-log.js';
import { type LabRequest, withLab } from '../model/place.js';
import { failuresAmong } from '../model/proof.js';
import type { ProjectPlace } from '../places/project-place.js';
import { checkProject } from './check-project.js';
import type { IntegratorParts } from './parts.js';

/**
 * The checks of other steps that a failed step has broken. In place, a failed step's work stays in
 * the files.
 */
export async function findBrokenChecks(
  step: Step,
  place: ProjectPlace,
  parts: IntegratorParts,
): Promise<string[]> {
  const { job, log, protection, signal } = parts;
  const { attempts, results, touched, firstCheckpoint } = stateOf(log.state, step);
  const waiting = log.state.steps.filter((it) => it.id !== step.id && !isSettled(it));
  const wanted = new Set(waiting.flatMap(({ checks }) => checks));
  const shared = checksOf(job, log.state, step, attempts).filter(
    (check) => isVisible(check) && wanted.has(log.clean(check.command)),
  );
  if (shared.length === 0 || touched?.length === 0) return [];

  await place.snapshot(`After ${step.id} ended`);
  const options = { known: pairUp(shared, results), untilSettled: false };
  const { checked, inspection } = await checkProject(place, shared, parts, options);
  await protection.record(step, inspection);
  const failing = failuresAmong(checked).map(({ check }) => check);

  const done = log.state.steps.filter(({ status }) => status === 'completed');
  const earlier = [...(log.state.baseline ?? []), ...done.flatMap((it) => it.results)];
  const resultsOf = ({ command }: Check): typeof earlier =>
    earlier.filter((it) => it.command === log.clean(command));
  const unknown = failing.filter((check) => resultsOf(check).length === 0);
  const failedBefore =
    unknown.length > 0
      ? await findFailingBefore(place, { base: firstCheckpoint, checks: asList(unknown), signal })
      : [];
  return failing
    .filter((check) =>
      unknown.includes(check)
        ? !failedBefore.includes(check.command)
        : resultsOf(check).some(({ passed }) => passed),
    )
    .map(({ command }) => command);
}

async function findFailingBefore(
  place: ProjectPlace,
  request: Pick<LabRequest, 'base' | 'checks' | 'signal'>,
): Promise<string[]> {
  const { checkpoints } = place.protectedFolder;
  const base = await checkpoints.orOpening(request.base);
  const changed = (await checkpoints.changes({ from: base, to: place.checkpoint })).map(
    ({ path }) => path,
  );
  if (changed.length === 0) return request.checks.map(({ command }) => command);
  const results = await withLab(place.openLab({ ...request, base, changed, proven: [] }), (run) =>
    run({ undone: 'all' }),
  );
  return (results ?? request.checks.map((it) => ({ ...it, passed: false }))).flatMap(
    ({ command, passed }) => (passed ? [] : command),
  );
}
