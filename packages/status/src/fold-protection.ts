import type { JournalEvent } from '@ci/schema';
import type { ProtectionState, RunState } from './run-state.js';

export const NO_PROTECTION: ProtectionState = {
  byproducts: [],
  violations: [],
  uncheckedSteps: [],
};

/** Updates the protection state after an event: that of the run, or that of the event's worktree. */
export function foldProtection<State extends ProtectionState>(
  state: State,
  event: JournalEvent,
  { isWorktree }: { isWorktree: boolean },
): State {
  const { uncheckedSteps } = state;
  switch (event.type) {
    case 'terms.agreed': {
      if (isWorktree !== (event.step !== undefined)) return state;
      const agreed = { ...event.terms, checkpoint: event.checkpoint };
      return { ...state, agreed, violations: [], uncheckedSteps: [] };
    }
    case 'terms.checked':
      if (isWorktree !== (event.step !== undefined)) return state;
      return {
        ...state,
        violations: event.breaches,
        byproducts: [...state.byproducts, ...event.byproducts],
        uncheckedSteps: uncheckedSteps.filter((id) => id !== event.after),
      };
    case 'baseline.started':
    case 'check.started':
    case 'attempt.started':
      if (event.type === 'baseline.started' && !event.checkpoint) return state;
      if (uncheckedSteps.includes(event.step)) return state;
      return { ...state, uncheckedSteps: [...uncheckedSteps, event.step] };
    default:
      return state;
  }
}

/** Fills in a `terms.agreed` that records only how its files differ from those of the last one. */
export function withAllAgreedFiles(event: JournalEvent, run: RunState): JournalEvent {
  if (event.type !== 'terms.agreed' || !event.removedFiles) return event;
  const files = { ...run.lastAgreedFiles, ...event.terms.files };
  for (const path of event.removedFiles) delete files[path];
  return { ...event, terms: { ...event.terms, files } };
}
