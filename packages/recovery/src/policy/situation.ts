import type { LimitMessage } from '@ci/agent/internal';
import type { Outcome } from '@ci/schema';
import type { Cause, Detection } from '../detect/conditions.js';
import type { Settings } from '../settings.js';
import type { Tasks } from '../tasks/task-tracker.js';

/** Why something is typed. `clear` and then `brief` begin a fresh conversation. */
export type Purpose = 'compact' | 'clear' | 'brief' | 'resume' | 'retry' | 'nudge';

/** What a policy can ask for. */
export type Action =
  /** Text is typed only at an empty prompt, whatever a policy says. */
  | { kind: 'type'; purpose: Purpose; text: string; because: Cause }
  | { kind: 'restart'; prompt?: string; isFresh?: boolean; because: Cause }
  /** A message is emitted once, however many times in a row a policy returns it. */
  | { kind: 'alert' | 'wait'; message: string }
  /** Where a person sits at the terminal, supervision goes on until the client exits. */
  | { kind: 'finish'; outcome: Outcome; reason: string; hint?: string };

/** Something that the supervisor has done. */
export interface Deed {
  purpose: Purpose | 'restart';
  because: Cause;
  at: number;
}

/** Everything that a policy decides from, as plain data. */
export interface Situation {
  now: number;
  detection: Detection;
  /** How long the strongest condition has held. */
  heldMs: number;
  /** How long the prompt has been empty, with nothing typed by anyone. */
  safeMs: number;
  /** How long the conversation has stood still, while the client works. */
  stillMs: number;
  /** Whether the client has printed nothing since we last typed to it, although it has had time to. */
  isUnresponsive: boolean;
  /** The state of the task list, or undefined if there is none. */
  tasks?: Tasks;
  tasksHeldMs: number;
  /** What has been done since the last progress, oldest first. */
  deeds: Deed[];
  /** The latest step of the recovery that is under way. A person stepping in cancels it. */
  underWay?: Deed;
  /**
   * What the user last asked for, if that is known. `isOvertaken` is true once a task has been done
   * since.
   */
  request?: { text: string; isOvertaken: boolean };
  /** What the agent last said or ran. */
  lastActivity: string;
  /** What the current usage limit says about its reset. `since` is when the limit was hit. */
  limit?: LimitMessage & { since: number };
  /** How the client ended. `isMeant` is true if it exited with 0, or just after a person's key. */
  exit?: { isMeant: boolean; hadStarted: boolean; wasBusy: boolean; lastLines: string };
  terminal: { isAttended: boolean; canRestart: boolean; longestText: number };
  settings: Settings;
}

/** Decides what to do now, if anything. The supervisor calls it about twice a second. */
export type Policy = (situation: Situation) => Action | undefined;

const MAX_BACKOFF_MS = 300_000;

/** The pause before the next try, given the number of tries so far. */
export function backoffMs(tries: number, { retry_delay }: Settings): number {
  const first = retry_delay * 1000;
  return tries === 0 ? 0 : Math.min(first * 2 ** (tries - 1), Math.max(first, MAX_BACKOFF_MS));
}

export function deedsOf({ deeds }: Situation, purpose: Deed['purpose']): Deed[] {
  return deeds.filter((deed) => deed.purpose === purpose);
}
