import { FAILURES, type FailureKind } from '@ci/agent/internal';

/** Strongest first. */
export type State =
  | 'exited'
  | 'user-active'
  | 'context-pressure'
  | 'input-waiting'
  | 'usage-limit'
  | 'error'
  | 'idle'
  | 'working'
  | 'ready';

/** Strongest first. */
const STATE_OF = {
  exit: 'exited',
  'no-conversation': 'exited',
  /** It has left the screen, though no exit has been reported. */
  gone: 'exited',
  suspended: 'user-active',
  overlay: 'user-active',
  draft: 'user-active',
  keys: 'user-active',
  'context-limit': 'context-pressure',
  'compact-failed': 'context-pressure',
  'context-low': 'context-pressure',
  /** The client will compact with its next message. */
  'auto-compact-next': 'context-pressure',
  dialog: 'input-waiting',
  'unknown-screen': 'input-waiting',
  /** The client has opened a menu of what to do about a limit. */
  'limit-menu': 'usage-limit',
  /** The client will carry on by itself. */
  'limit-wait': 'usage-limit',
  limit: 'usage-limit',
  'sign-in': 'error',
  billing: 'error',
  'cloud-credentials': 'error',
  organization: 'error',
  account: 'error',
  model: 'error',
  outage: 'error',
  'api-error': 'error',
  'nothing-to-compact': 'error',
  hung: 'idle',
  idle: 'idle',
  compacting: 'working',
  retrying: 'working',
  turn: 'working',
  background: 'working',
  starting: 'working',
  compacted: 'ready',
  ready: 'ready',
} as const satisfies Record<string, State>;

/** Why the client is in a state. More may be added. */
export type Cause = keyof typeof STATE_OF;

/** All that holds at one moment, each with the words that show it. */
export type Conditions = Partial<Record<Cause, string>>;

/** What the client is doing at one moment. */
export interface Detection {
  state: State;
  /** The strongest of the conditions, and its words. */
  cause: Cause;
  detail: string;
  /** True only at an empty prompt, with no dialog, draft or turn under way. */
  safeToType: boolean;
  conditions: Conditions;
}

const CAUSES = Object.keys(STATE_OF) as Cause[];

/** The failures that only a person can mend. */
export const FATAL_CAUSES = (Object.keys(FAILURES) as FailureKind[]).filter(
  (it) => FAILURES[it].hint,
);

/** Every failure of a request, apart from limits. */
export const ERROR_CAUSES: FailureKind[] = [...FATAL_CAUSES, 'outage', 'api-error'];

export function hasAny(conditions: Conditions, ...causes: Cause[]): boolean {
  return causes.some((cause) => conditions[cause] !== undefined);
}

export function strongest(conditions: Conditions): Pick<Detection, 'state' | 'cause' | 'detail'> {
  const cause = CAUSES.find((it) => hasAny(conditions, it)) ?? 'ready';
  return { state: STATE_OF[cause], cause, detail: conditions[cause] ?? '' };
}
