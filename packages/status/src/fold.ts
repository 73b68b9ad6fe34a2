import { formatPoint, type JournalEvent } from '@ci/schema';
import { afterNote, afterUndo, foldStep, restartStep } from './fold-step.js';
import { newRunState, type RunState } from './run-state.js';

/** The state after one more event. Pure. */
export function fold(before: RunState, event: JournalEvent): RunState {
  const state = foldRun(before, event);
  if (!('step' in event)) return state;
  const steps = state.steps.map((step) => (step.id === event.step ? foldStep(step, event) : step));
  return { ...state, steps };
}

function foldRun(state: RunState, event: JournalEvent): RunState {
  switch (event.type) {
    case 'run.started': {
      const known = new Map(state.steps.map((step) => [step.id, step]));
      const cutOffReviews = state.steps.filter((step) => step.stage === 'review').length;
      return {
        ...state,
        begun: true,
        start: event,
        end: undefined,
        isPaused: false,
        waitingUntil: undefined,
        steps: event.steps.map((outline) => restartStep(outline, known.get(outline.id))),
        unpricedCalls: state.unpricedCalls + cutOffReviews,
      };
    }
    case 'terms.agreed':
      return {
        ...state,
        terms: { ...event.terms, checkpoint: event.checkpoint },
        breaches: [],
        termsUnchecked: false,
      };
    case 'terms.checked': {
      const byproducts = [...state.byproducts, ...event.byproducts];
      return { ...state, breaches: event.breaches, byproducts, termsUnchecked: false };
    }
    case 'check.started':
    case 'attempt.started':
      return { ...state, termsUnchecked: true };
    case 'agent.finished':
    case 'review.finished':
      return event.costUsd === null
        ? { ...state, unpricedCalls: state.unpricedCalls + 1 }
        : { ...state, costUsd: Number((state.costUsd + event.costUsd).toFixed(8)) };
    case 'attempt.finished': {
      const { decision } = event;
      const isWait = decision.kind === 'wait' || decision.kind === 'retry';
      return isWait ? { ...state, waitingUntil: decision.until } : state;
    }
    case 'run.paused':
    case 'run.resumed':
      return { ...state, isPaused: event.type === 'run.paused' };
    case 'note.received':
      return { ...state, notes: [...state.notes, event.id], steps: state.steps.map(afterNote) };
    case 'run.undone': {
      const reason = `The user returned the files to how they were ${formatPoint(event.to)}`;
      const { costUsd } = state;
      const end = {
        type: 'run.finished',
        time: event.time,
        outcome: 'interrupted',
        reason,
        costUsd,
        verified: false,
      } as const;
      return { ...state, end, steps: state.steps.map((step) => afterUndo(step, event.to)) };
    }
    case 'run.finished':
      return { ...state, end: event };
    case 'run.reset': {
      // A reset does not make an agent's edits the user's, nor end what a crash left running.
      const { start, terms, breaches, byproducts, termsUnchecked } = state;
      return { ...newRunState(), start, terms, breaches, byproducts, termsUnchecked };
    }
    default:
      return state;
  }
}
