import { listSome, type RunEvent } from '@ci/schema';
import type { EventLine } from './event-line.js';
import type { RunState, StepState } from './run-state.js';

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
    case 'branch.opened':
      return event.merged
        ? {
            tone: 'plain',
            text: `Merged ${event.merged}, which has commits that this run did not make`,
          }
        : undefined;
    case 'setup.started':
      return {
        tone: event.inBackground ? 'chatter' : 'plain',
        text: `Setting up a worktree: ${event.command}`,
      };
    case 'step.queued':
      return event.stage === 'waiting'
        ? { tone: 'chatter', text: 'Waiting to land' }
        : { tone: 'plain', text: 'Checking it as it would land' };
    case 'step.placed': {
      const beneath = steps.filter(({ key }) => event.ahead?.of.includes(key));
      if (beneath.length > 0)
        return {
          tone: 'plain',
          text: `Starting ahead, on the unproven work of ${listSteps(beneath)}`,
        };
      return event.path ? { tone: 'chatter', text: `Working in ${event.path}` } : undefined;
    }
    case 'step.postponed':
      return {
        tone: 'plain',
        text: 'What it builds on has not landed, so its work is kept for the next start',
      };
    case 'step.merging': {
      const { conflicts, mergedWith } = event;
      const merged = steps.filter(({ key }) => mergedWith.includes(key));
      const incoming = event.incoming && steps.find(({ id }) => id === event.step)?.toMerge?.name;
      if (conflicts.length === 0)
        return {
          tone: 'plain',
          text: `Merged with ${incoming ?? listSteps(merged, event.mergedCount)}`,
        };
      const causes = merged.filter(
        ({ touched }) => !touched || touched.some((path) => conflicts.includes(path)),
      );
      return {
        tone: 'bad',
        text: `Conflicts with ${incoming ?? listSteps(causes)} in ${listSome(conflicts, 3)}`,
        detail: event.messages.join('\n'),
      };
    }
    case 'step.landed':
      return { tone: 'good', text: `Landed as ${event.commit.slice(0, 7)}` };
    default:
      return undefined;
  }
}

function listSteps(steps: StepState[], count?: number): string {
  const labels = steps.flatMap(({ label }) => label || []);
  return listSome(labels, 3, count) || 'what the branch has gained';
}
