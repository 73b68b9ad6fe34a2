import type { Outcome } from '@ci/schema';
import type { Detection } from './detect/conditions.js';
import type { Deed } from './policy/situation.js';
import type { Tasks } from './tasks/task-tracker.js';

/** How supervision ended, and why. */
export interface Ending {
  outcome: Outcome;
  reason: string;
  hint?: string;
}

export type Happening = { message: string } & (
  | { type: 'run.started' | 'alert' | 'waiting' | 'warning' }
  | ({ type: 'state.changed' } & Omit<Detection, 'conditions'>)
  | { type: 'tasks.changed'; tasks: Tasks }
  | { type: 'check.started'; command: string }
  | { type: 'check.finished'; command: string; passed: boolean }
  /** The action `send` is the user's own text, sent through the control port. */
  | { type: 'action.taken'; action: Deed['purpose'] | 'send'; text?: string }
  | { type: 'action.confirmed' | 'action.failed' | 'action.cancelled'; action: Deed['purpose'] }
  /** In a person's terminal, supervision goes passive when all tasks are done, and wakes for new ones. */
  | { type: 'supervision.passive' | 'supervision.woke' }
  /** An interactive client reports no cost, so the conversation is one call of unknown cost. */
  | ({ type: 'run.finished'; costUsd: 0; unpricedCalls: 1; verified: boolean } & Ending)
);

/** An event of a supervisor. Each has a `message` for people. More types may be added. */
export type SupervisorEvent = Happening & { time: string };
