import { oneLine } from '@ci/files';
import { clip } from '@ci/schema';
import { stepOutlineSchema } from '@ci/schema/internal';
import { isDone } from '@ci/status/internal';
import { readNote } from '@ci/workspace/internal';
import { type EventLog, stepsOf } from '../model/event-log.js';
import type { FurtherWork, Job } from '../model/job.js';
import { reopenFor } from './reopen.js';

const MAX_TITLE_LENGTH = 60;

/** Once all steps are done, hands the notes that no agent has read to a step. Returns whether it did. */
export function takeUpNotes(job: Job, log: EventLog): boolean {
  const notes = log.state.notes.filter(({ isUnread }) => isUnread);
  return (
    notes.length > 0 &&
    isDone(log.state) &&
    takeUp({ reason: 'the user left a note', notes }, job, log)
  );
}

/** Adds a step for further work or, if the job cannot have another, reopens one. Returns whether a step has the work. */
export function takeUp(work: FurtherWork, job: Job, log: EventLog): boolean {
  const { reason, notes: [note] = [], incoming } = work;
  if (job.addStep && (note || incoming)) {
    const text = note ? log.clean(readNote(job.workspace, note.id) ?? '') : (incoming?.name ?? '');
    const [firstParagraph = ''] = text.trim().split(/\n\s*\n/);
    const step = job.addStep({ ...work, title: clip(oneLine(firstParagraph), MAX_TITLE_LENGTH) });
    job.steps.push(step);
    log.record({
      type: 'step.added',
      step: step.id,
      outline: stepOutlineSchema.parse(step),
      reason,
      incoming,
    });
    return true;
  }
  const steps = stepsOf(job, log.state);
  // Work that answers a note is reviewed, except in a pipeline, whose contracts judge it.
  const isForNote =
    (note && job.settings.reviewsFeedback && steps.some(({ policy }) => policy.evidence)) ||
    undefined;
  const reopenings = reopenFor(work, steps, log.state);
  for (const event of reopenings) log.record({ ...event, isForNote });
  return reopenings.length > 0;
}
