import type { EventOf, JournalEvent, StepOutline } from '@ci/schema';
import type { MissedNotes, NoteState, RunState, StepState } from './run-state.js';

/** Whether a step's agents are given that note. */
export function isNoteFor(
  { id, addressee }: NoteState,
  step: Pick<StepOutline, 'key' | 'added'>,
): boolean {
  return (
    addressee === undefined || addressee === step.key || step.added?.notes.includes(id) === true
  );
}

/** Updates which notes have been read, and which steps have missed one, after one more event. */
export function foldNotes(state: RunState, event: JournalEvent): RunState {
  if (event.type === 'note.received') {
    const { id, addressee, isAnswered } = event;
    const note = { id, addressee, isUnread: !isAnswered };
    const isAffected = (step: StepState): boolean =>
      !isAnswered && step.status !== 'completed' && isNoteFor(note, step);
    const steps = state.steps.map((step) => (isAffected(step) ? afterNote(step, event) : step));
    return { ...state, notes: [...state.notes, note], steps };
  }
  if (event.type !== 'attempt.started' || !state.notes.some(({ isUnread }) => isUnread))
    return state;
  const step = state.steps.find(({ id }) => id === event.step);
  if (!step || step.isCommand) return state;
  const isRead = (note: NoteState): boolean =>
    isNoteFor(note, step) && !step.job?.missedNotes?.ids.includes(note.id);
  return {
    ...state,
    notes: state.notes.map((it) => (isRead(it) ? { ...it, isUnread: false } : it)),
  };
}

/** A note may be the answer that a stuck agent needed, so the step's budget and streaks start again. */
function afterNote(step: StepState, { id, sparesAttempts }: EventOf<'note.received'>): StepState {
  const withNote = ({ ids, voidsAttempt }: MissedNotes = { ids: [] }): MissedNotes => ({
    ids: [...ids, id],
    voidsAttempt: voidsAttempt || !sparesAttempts,
  });
  return {
    ...step,
    missedNotes: withNote(step.missedNotes),
    job: step.job && { ...step.job, missedNotes: withNote(step.job.missedNotes) },
    streaks: { ...step.streaks, spent: 0, idle: 0, blockers: [], denials: [], repeats: undefined },
  };
}
