import { plural } from '@ci/schema';
import type { Tasks } from '../tasks/task-tracker.js';
import type { Action } from './situation.js';

/**
 * Ends supervision once no task is open. If open tasks were removed without being ticked, the
 * outcome is `blocked` and not `completed`.
 */
export function finishTasks({ file, removed }: Tasks, reason: string): Action {
  if (!removed) return { kind: 'finish', outcome: 'completed', reason };
  return {
    kind: 'finish',
    outcome: 'blocked',
    reason: `No task is open in ${file}, but ${plural(removed, 'open task')} went, or became optional, without being ticked`,
    hint: 'Put back those that are still wanted. The same command then carries on.',
  };
}
