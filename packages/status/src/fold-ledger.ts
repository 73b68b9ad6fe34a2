import type { JournalEvent } from '@ci/schema';
import type { Ledger } from './run-state.js';

export const NEW_LEDGER: Ledger = { byproducts: [], breaches: [], uncheckedSteps: [] };

/** How the terms stand after an event: the run's own, or those of the event's worktree. */
export function foldLedger<State extends Ledger>(
  state: State,
  event: JournalEvent,
  { isWorktree }: { isWorktree: boolean },
): State {
  const { uncheckedSteps } = state;
  switch (event.type) {
    case 'terms.agreed': {
      if (isWorktree !== (event.step !== undefined)) return state;
      const terms = { ...event.terms, checkpoint: event.checkpoint };
      return { ...state, terms, breaches: [], uncheckedSteps: [] };
    }
    case 'terms.checked':
      if (isWorktree !== (event.step !== undefined)) return state;
      return {
        ...state,
        breaches: event.breaches,
        byproducts: [...state.byproducts, ...event.byproducts],
        uncheckedSteps: uncheckedSteps.filter((id) => id !== event.after),
      };
    case 'check.started':
    case 'attempt.started':
      if (uncheckedSteps.includes(event.step)) return state;
      return { ...state, uncheckedSteps: [...uncheckedSteps, event.step] };
    default:
      return state;
  }
}
