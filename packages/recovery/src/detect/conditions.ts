import { FAILURES, type FailureKind } from '@ci/agent/internal';

/** The client's states, in order of precedence. */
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

/** The state that each cause implies, in order of precedence. */
const STATE_OF = {
  exit: 'exited',
  'no-conversation': 'exited',
  /** The client has left the screen, though no exit has been reported. */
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
  /** The client is waiting for the limit to reset, and will carry on by itself. */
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

/** All the causes that apply at one moment, each with the text that shows it. */
export type Conditions = Partial<Record<Cause, string>>;

/** What the client is doing at one moment. */
export interface Detection {
  state: State;
  /** The condition with the highest precedence. `detail` is its text. */
  cause: Cause;
  detail: string;
  /** True only at an empty prompt, with no dialog, draft or turn under way. */
  safeToType: boolean;
  conditions: Conditions;
}

const CAUSES = Object.keys(STATE_OF) as Cause[];

/** The failures that only a person can fix. */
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
