import { listSome, type RunEvent } from '@ci/schema';
import type { EventLine } from './event-line.js';
import type { RunState } from './run-state.js';

/** Describes the events of worktrees and merges. */
export function describeBranching(event: RunEvent, { steps }: RunState): EventLine | undefined {
  switch (event.type) {
    case 'run.started': {
      if (!event.branch) return undefined;
      const pace = event.parallel > 1 ? `, up to ${event.parallel} phases at once` : '';
      return {
        tone: 'heading',
        text: `Running ${event.name} on the branch ${event.branch}${pace}`,
      };
    }
    case 'setup.started':
      return {
        tone: event.inBackground ? 'chatter' : 'plain',
        text: `Setting up a worktree: ${event.command}`,
      };
    case 'step.queued':
      return event.stage === 'waiting'
        ? { tone: 'chatter', text: 'Waiting to land' }
        : { tone: 'plain', text: 'Checking it as it would land' };
    case 'step.placed':
      return { tone: 'chatter', text: `Working in ${event.path}` };
    case 'step.merging': {
      const labels = steps.flatMap(
        ({ key, label }) => (event.mergedWith.includes(key) && label) || [],
      );
      const others = listSome(labels, 3) || 'what the branch has gained';
      if (event.conflicts.length === 0) return { tone: 'plain', text: `Merged with ${others}` };
      return {
        tone: 'bad',
        text: `Conflicts with ${others} in ${listSome(event.conflicts, 3)}`,
        detail: event.messages.join('\n'),
      };
    }
    case 'step.landed':
      return { tone: 'good', text: `Landed as ${event.commit.slice(0, 7)}` };
    default:
      return undefined;
  }
}
