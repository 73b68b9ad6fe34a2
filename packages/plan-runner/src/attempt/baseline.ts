import type { CheckResult } from '@ci/schema';
import type { Candidate } from '../model/attempt.js';
import { baselineChecks, recordingBaseline } from '../model/check.js';
import type { FileWatch } from '../protection/file-watch.js';
import type { Attempt } from './attempt.js';
import { checkWhereItIs } from './checks.js';

/** Runs the checks where the agent is about to work. Gives the attempt with what they found, or undefined if it was stopped. */
export async function takeBaseline(
  attempt: Attempt,
  watch: FileWatch,
): Promise<Attempt | undefined> {
  const { spec, io, place } = attempt;
  const { signal, emit } = io;
  const checks = baselineChecks(spec.checks);
  await watch.noteUsersFiles();
  const commands = checks.map(({ command }) => command);
  emit({
    type: 'baseline.started',
    step: spec.step.id,
    checks: commands,
    checkpoint: place.checkpoint,
  });
  const options = { signal, emit, watch, listener: recordingBaseline(emit), untilSettled: false };
  const { result, inspection } = await checkWhereItIs(place, checks, options);
  await io.onInspection(inspection);
  // An agent that moved or stashed these files would make them its own.
  await place.revertChecks?.();
  if (!result) return undefined;
  const protection = { ...spec.protection, violations: inspection.violations };
  return { ...attempt, spec: { ...spec, protection, baseline: result } };
}

/**
 * The checks that a claim of completion leaves missing, though its agent was told that they were. A missing file
 * may be what the agent is to write, so for one of those it gets a second try.
 */
export function findStillMissing({ spec, tools }: Attempt, { work, checks }: Candidate): string[] {
  if (!work.claim?.complete) return [];
  const told = [
    ...spec.baseline.filter(({ missing }) => missing === 'command'),
    ...spec.past.results.filter(({ missing }) => missing),
  ];
  const isAmong = (results: CheckResult[], command: string): boolean =>
    results.some((it) => tools.clean(it.command) === tools.clean(command));
  // A check that was there before the work is the agent's to bring back.
  const wereFound = spec.baseline.filter(({ missing }) => !missing);
  return checks.flatMap(({ command, missing }) =>
    missing && isAmong(told, command) && !isAmong(wereFound, command) ? command : [],
  );
}
