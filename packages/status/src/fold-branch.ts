import type { JournalEvent } from '@ci/schema';
import { foldLedger, NEW_LEDGER } from './fold-ledger.js';
import type { RunState, WorktreeState } from './run-state.js';

/** What an event does to the run's branch, and to the worktree of the step with that key. */
export function foldBranch(state: RunState, event: JournalEvent, key: string): RunState {
  const { [key]: worktree, ...others } = state.worktrees;
  const set = (changes: Partial<WorktreeState>): RunState =>
    worktree ? { ...state, worktrees: { ...others, [key]: { ...worktree, ...changes } } } : state;

  switch (event.type) {
    case 'step.placed': {
      const { path, base } = event;
      const placed = { ...NEW_LEDGER, path, base, mergedWith: [], conflicts: [], messages: [] };
      return { ...state, worktrees: { ...others, [key]: placed } };
    }
    case 'step.merging': {
      const { base, tree: pendingTree, conflicts, messages } = event;
      const mergedWith = [...(worktree?.mergedWith ?? []), ...event.mergedWith];
      return set({
        base,
        pendingTree,
        conflicts,
        messages,
        mergedWith,
        isSetupStale: true,
        landing: undefined,
      });
    }
    case 'setup.started':
      return set({ isSetupStale: false });
    case 'step.merged':
      return set({ pendingTree: undefined });
    case 'conflicts.checked':
      return set({ conflicts: event.conflicts, messages: [] });
    case 'step.landing':
      return set({ landing: event.commit });
    case 'step.landed': {
      const branch = state.branch && { ...state.branch, tip: event.commit };
      return { ...state, branch, worktrees: others };
    }
    default: {
      const ledger = worktree && foldLedger(worktree, event, { isWorktree: true });
      return ledger && ledger !== worktree ? set(ledger) : state;
    }
  }
}
