import { inRunOrder } from '@ci/backlog';
import type { EventOf } from '@ci/schema';
import type { Step, Untimed } from '@ci/schema/internal';
import { type RunState } from '@ci/status/internal';
import type { Checked } from '../model/check.js';
import { isPassedOver } from '../model/event-log.js';
import type { FurtherWork } from '../model/job.js';

type Reopening = Untimed<EventOf<'step.reopened'>>;

/** Reopens the done steps that the user has asked to redo at this start. Pure. */
export function findRedos(steps: Step[], run: RunState): Reopening[] {
  const completed = completedIn(run);
  return steps.flatMap((step) =>
    step.redo && completed.has(step.id)
      ? { ...reopening(step, step.redo), resumesSearch: step.measure && true }
      : [],
  );
}

/** Reopens each step that has a check which fails on the result. A step that was passed over stays skipped. Pure. */
export function reopeningsFor(failures: Checked[], steps: Step[], run: RunState): Reopening[] {
  const skipped = new Set(run.steps.filter(isPassedOver).map(({ id }) => id));
  return steps
    .filter(({ id }) => !skipped.has(id))
    .flatMap((step) => {
      const failure = failures.find(({ check }) => check.step === step.id);
      return failure ? reopening(step, `the check \`${failure.check.command}\` fails now`) : [];
    });
}

/**
 * Reopens steps for further work: those that its notes name, with all that depend on them, or else the last agent's
 * step, with the commands that depend on it. Pure.
 */
export function reopenFor(work: FurtherWork, steps: Step[], run: RunState): Reopening[] {
  const { reason, incoming, notes = [] } = work;
  const completed = completedIn(run);
  const ordered = inRunOrder(steps);
  const agents = ordered.filter(({ isCommand }) => !isCommand);
  const last = agents.findLast(({ id }) => completed.has(id)) ?? agents.at(-1);
  const readers = notes.map(({ addressee }) =>
    addressee ? agents.find(({ key }) => key === addressee) : last,
  );
  const affected = new Set((notes.length > 0 ? readers : [last]).flatMap((it) => it?.id ?? []));
  const isNamed = notes.some(({ addressee }) => addressee);
  for (const { id, dependsOn, isCommand } of ordered)
    if ((isCommand || isNamed) && dependsOn.some((it) => affected.has(it))) affected.add(id);
  return ordered.flatMap((it) =>
    affected.has(it.id) ? { ...reopening(it, reason), incoming } : [],
  );
}

function completedIn({ steps }: RunState): Set<string> {
  return new Set(steps.flatMap(({ id, status }) => (status === 'completed' ? id : [])));
}

function reopening({ id, digest }: Step, reason: string): Reopening {
  return { type: 'step.reopened', step: id, digest, reason };
}
