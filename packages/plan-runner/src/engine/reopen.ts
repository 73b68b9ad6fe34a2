import { inRunOrder } from '@ci/backlog';
import type { EventOf } from '@ci/schema';
import type { Step, Untimed } from '@ci/schema/internal';
import { isSettled, type RunState } from '@ci/status/internal';
import type { Checked } from '../model/check.js';

type Reopening = Untimed<EventOf<'step.reopened'>>;

/**
 * The done steps to reopen: those that the user asked to redo at this start, or else the last step
 * if a note is unread. Pure.
 */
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

/** Reopens each step that has a check which fails on the result. A skipped step has no work to repair. Pure. */
export function reopeningsFor(failures: Checked[], steps: Step[], run: RunState): Reopening[] {
  const skipped = new Set(run.steps.flatMap(({ id, status }) => (status === 'skipped' ? id : [])));
  return steps
    .filter(({ id }) => !skipped.has(id))
    .flatMap((step) => {
      const failure = failures.find(({ check }) => check.step === step.id);
      return failure ? reopening(step, `the check \`${failure.check.command}\` fails now`) : [];
    });
}

/**
 * Reopens the last agent's step, for work that belongs to no step, such as a note. The command
 * steps that depend on it are reopened too. Pure.
 */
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
