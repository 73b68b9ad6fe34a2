import { listSome } from '@ci/schema';
import { RUN_KINDS } from '@ci/schema/internal';
import {
  isDone,
  isNoteFor,
  isSettled,
  nameOf,
  type StepState,
  sourceOfRun,
} from '@ci/status/internal';
import { deliveryOf, listNotes, readNote, type WorkspaceSnapshot } from '@ci/workspace/internal';
import { livenessOf } from './liveness.js';

/** The user's notes that no agent has been given yet, oldest first. */
export function readWaitingNotes(snapshot: WorkspaceSnapshot): string[] {
  const read = new Set(snapshot.run?.notes.flatMap(({ id, isUnread }) => (isUnread ? [] : id)));
  return listNotes(snapshot).flatMap((id) => (read.has(id) ? [] : (readNote(snapshot, id) ?? [])));
}

/** Says what becomes of a note that has just been left. `snapshot` is from before that. */
export function describeDelivery(snapshot: WorkspaceSnapshot, id: string): string {
  const { name, run, pid } = snapshot;
  const { kind } = sourceOfRun(run);
  const { attempt, hasManySteps } = RUN_KINDS[kind];
  const { addressee, isUrgent } = deliveryOf(id);
  const readers =
    run?.steps.filter(
      (it) => !isSettled(it) && !it.isCommand && isNoteFor({ id, addressee }, it),
    ) ?? [];
  const names = (steps: StepState[]): string =>
    listSome(
      steps.map((it) => it.label ?? nameOf(it)),
      5,
    );

  if (run?.begun && readers.length === 0) {
    const when = pid === undefined && isDone(run) ? 'At the next start' : 'Once all else is done';
    return `${when}, it ${kind === 'plan' ? 'becomes a step of its own' : `reopens ${name}`}.`;
  }
  const working = readers.filter(({ stage }) => stage);
  if (isUrgent && working.length > 0)
    return `${hasManySteps ? names(working) : name} begins a new ${attempt} with it.`;
  const blocked = readers.filter(({ status }) => status === 'blocked');
  if (livenessOf(snapshot) === 'running' && blocked.length > 0)
    return `${names(blocked)} goes on with it.`;
  const unlessNone = isUrgent ? 'No agent is at work, so none was restarted. ' : '';
  return `${unlessNone}The next ${attempt} of ${addressee && hasManySteps ? names(readers) : name} gets it.`;
}
