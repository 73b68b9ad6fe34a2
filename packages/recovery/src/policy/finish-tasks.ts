import { plural } from '@ci/schema';
import type { Tasks } from '../tasks/task-tracker.js';
import type { Action } from './situation.js';

/** How supervision ends once no task is open. Deleting a task is a shorter way there than doing it, and does not count. */
export function finishTasks({ file, removed }: Tasks, reason: string): Action {
  if (!removed) return { kind: 'finish', outcome: 'completed', reason };
  return {
    kind: 'finish',
    outcome: 'blocked',
    reason: `No task is open in ${file}, but ${plural(removed, 'open task')} went, or became optional, without being ticked`,
    hint: 'Put back those that are still wanted. The same command then carries on.',
  };
}
