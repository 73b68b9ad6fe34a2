import type { Detection } from '../detect/conditions.js';
import type { Tasks } from '../tasks/task-tracker.js';

// A connection carries one line of JSON each way.

export const HOST = '127.0.0.1';

/** What a running supervisor can be asked. */
export type Command = { command: 'status' | 'stop' } | { command: 'send'; text: string };

export type Reply = { status: Status } | { error: { code: string; message: string; hint: string } };

/** What a running supervisor sees. */
export interface Status extends Omit<Detection, 'conditions'> {
  pid: number;
  startedAt: string;
  isAttended: boolean;
  /** Whether supervision is paused, as it is in a person's terminal once all tasks are done. */
  isPassive: boolean;
  tasks: Tasks | null;
  screen: string[];
}

/** The control port and its token, as stored in the supervisor's folder. */
export interface Address {
  port: number;
  token: string;
}
