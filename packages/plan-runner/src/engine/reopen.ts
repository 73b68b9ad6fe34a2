import type { EventOf } from '@ci/schema';
import type { Untimed } from '@ci/schema/internal';
import { isSettled, type RunState } from '@ci/status/internal';
import { inRunOrder } from '../model/graph.js';
import type { FailedCheck } from '../model/integrator.js';
import type { Step } from '../model/step.js';

type Reopening = Untimed<EventOf<'step.reopened'>>;

/** The done steps that are to be done again: at the start those that the user asks for, and any for a note. Pure. */
export function findReopenings(
  steps: Step[],
  run: RunState,
  { isStart }: { isStart: boolean },
): Reopening[] {
  const completed = completedIn(run);
  const asked = steps.flatMap((step) =>
    isStart && step.redo && completed.has(step.id) ? reopening(step, step.redo) : [],
  );
  const isAllDone = asked.length === 0 && run.steps.every(isSettled);
  return isAllDone && run.hasUnreadNote ? reopenLast(steps, run, 'the user left a note') : asked;
}

/** Each step whose check fails on the result, once. A skipped step has no work to mend. Pure. */
export function reopeningsFor(failures: FailedCheck[], steps: Step[], run: RunState): Reopening[] {
  const skipped = new Set(run.steps.flatMap(({ id, status }) => (status === 'skipped' ? id : [])));
  return steps
    .filter(({ id }) => !skipped.has(id))
    .flatMap((step) => {
      const failure = failures.find(({ check }) => check.step === step.id);
      return failure ? reopening(step, `the check \`${failure.check.command}\` fails now`) : [];
    });
}

/** The last agent gets work that belongs to no step, such as a note. The commands that follow from its work run again. Pure. */
export function reopenLast(steps: Step[], run: RunState, reason: string): Reopening[] {
  const completed = completedIn(run);
  const ordered = inRunOrder(steps);
  const agents = ordered.filter(({ isCommand }) => !isCommand);
  const reader = agents.findLast(({ id }) => completed.has(id)) ?? agents.at(-1);
  if (!reader) return [];
  const affected = new Set([reader.id]);
  for (const { id, dependsOn, isCommand } of ordered)
    if (isCommand && dependsOn.some((it) => affected.has(it))) affected.add(id);
  return ordered.flatMap((it) => (affected.has(it.id) ? reopening(it, reason) : []));
}

function completedIn({ steps }: RunState): Set<string> {
  return new Set(steps.flatMap(({ id, status }) => (status === 'completed' ? id : [])));
}

function reopening({ id, digest }: Step, reason: string): Reopening {
  return { type: 'step.reopened', step: id, digest, reason };
}
