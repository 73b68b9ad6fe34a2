import type { JournalEvent } from '@ci/schema';
import { foldProtection, NO_PROTECTION } from './fold-protection.js';
import type { RunState, WorktreeState } from './run-state.js';

/** What an event does to the run's branch, and to the worktree of the step with that key. */
export function foldBranch(state: RunState, event: JournalEvent, key: string): RunState {
  const { worktrees } = state;
  const worktree = worktrees[key];
  const set = (changes: Partial<WorktreeState>): RunState =>
    worktree
      ? { ...state, worktrees: { ...worktrees, [key]: { ...worktree, ...changes } } }
      : state;

  switch (event.type) {
    case 'step.placed': {
      const { path, base, ahead } = event;
      const placed = {
        ...NO_PROTECTION,
        path,
        base,
        ahead,
        mergedWith: [],
        addedChecks: [],
        conflicts: [],
        messages: [],
      };
      return { ...state, worktrees: { ...worktrees, [key]: placed } };
    }
    case 'step.checkedOut':
      return set({ path: event.path });
    case 'step.merging': {
      if (event.isLanding) return state;
      const { base, tree: pendingTree, conflicts, messages } = event;
      const mergedWith = [...(worktree?.mergedWith ?? []), ...event.mergedWith];
      return set({
        base,
        ahead: undefined,
        pendingTree,
        conflicts,
        messages,
        mergedWith,
        addedChecks: [...(worktree?.addedChecks ?? []), ...(event.addedChecks ?? [])],
        landing: undefined,
        ...(event.incoming && {
          incoming: {
            commit: event.incoming,
            tree: pendingTree,
            hasConflicts: conflicts.length > 0,
          },
        }),
      });
    }
    case 'step.merged':
      return set({ pendingTree: undefined });

    case 'conflicts.checked':
      return set({ conflicts: event.conflicts, messages: [] });
    case 'step.landing':
      return set({
        landing: { commit: event.commit, parent: event.parent ?? worktree?.base ?? '' },
      });
    case 'step.discarded':
    case 'step.landed': {
      const branch =
        state.branch && 'commit' in event ? { ...state.branch, tip: event.commit } : state.branch;
      const { [key]: _gone, ...others } = worktrees;
      return { ...state, branch, worktrees: others };
    }
    default: {
      const protection = worktree && foldProtection(worktree, event, { isWorktree: true });
      if (event.type === 'agent.finished' && event.conflicts)
        return set({ ...protection, conflicts: event.conflicts });
      return protection && protection !== worktree ? set(protection) : state;
    }
  }
}
