import { readLimitMessage } from '@ci/agent/internal';
import { type Cause, type Detection, ERROR_CAUSES, hasAny } from './detect/conditions.js';
import type { Observer } from './detect/observer.js';
import type { Happening } from './events.js';
import { SETTLE_MS } from './policy/decide.js';
import { isOwnPrompt } from './policy/prompts.js';
import type { Deed, Situation } from './policy/situation.js';
import type { Tasks } from './tasks/task-tracker.js';

/** A conversation that is still making progress this long after a recovery step counts as recovered. */
const RECOVERED_MS = 60_000;

/**
 * A bridge types key by key, so a draft this soon after we typed is our own text and not a
 * person's.
 */
const OWN_DRAFT_MS = 3000;

const FAILURE_CAUSES: Cause[] = [
  'compact-failed',
  'context-limit',
  'context-low',
  'nothing-to-compact',
  'limit',
  ...ERROR_CAUSES,
];

type HistoryFields = Omit<
  Situation,
  'detection' | 'exit' | 'terminal' | 'settings' | 'stillMs' | 'lastActivity' | 'isUnresponsive'
>;

/** What the supervisor knows that the screen does not show: what it has done, and what has come of that. */
export class RecoveryHistory {
  readonly #emit: (happening: Happening) => void;
  #deeds: Deed[] = [];
  #underWay: Deed | undefined;
  #isResultReported = false;
  #cause: Cause | undefined;
  #limit: (Situation['limit'] & { text: string }) | undefined;
  #request: Situation['request'];
  #seen = { request: '', conversation: '', enter: undefined as number | undefined };
  #tasks: Tasks | undefined;
  #bestScore = 0;
  readonly #since: Record<'cause' | 'safe' | 'tasks', number>;

  constructor(now: number, request: string | undefined, emit: (happening: Happening) => void) {
    this.#since = { cause: now, safe: now, tasks: now };
    this.#request = request ? { text: request, isOvertaken: false } : undefined;
    this.#emit = emit;
  }

  snapshot(now: number): HistoryFields {
    const since = this.#since;
    return {
      now,
      heldMs: now - since.cause,
      safeMs: now - since.safe,
      tasks: this.#tasks,
      tasksHeldMs: now - since.tasks,
      deeds: this.#deeds,
      underWay: this.#underWay,
      request: this.#request,
      limit: this.#limit,
    };
  }

  recordAction(deed: Deed): void {
    this.#deeds = [...this.#deeds, deed];
    this.#underWay = deed;
    this.#isResultReported = false;
    this.#since.safe = deed.at;
    this.#since.cause = deed.at;
    this.#limit = undefined;
  }

  /**
   * Records that the user has sent a message, after which earlier recovery attempts no longer
   * count.
   */
  onUserMessage(now: number): void {
    this.#cancel();
    this.#deeds = [];
    this.#since.safe = now;
  }

  onTasks(tasks: Tasks, now: number): void {
    const last = this.#tasks;
    this.#tasks = tasks;
    if (tasks.standing !== last?.standing) this.#since.tasks = now;
    if (tasks.problem) return;
    // Only a new best score counts as progress, so that ticking and unticking one task does not.
    const score = 2 * tasks.done + tasks.inProgress;
    const isNewWork = tasks.file !== last?.file || last.standing === 'done';
    if (score <= this.#bestScore && !isNewWork) return;
    if (this.#request && last && tasks.done > last.done)
      this.#request = { ...this.#request, isOvertaken: true };
    this.#bestScore = score;
    this.#deeds = [];
  }

  onDetection(detection: Detection, observer: Observer, now: number): void {
    const { conditions, cause, safeToType } = detection;
    const { at, lastRequest, conversation } = observer;
    const seen = this.#seen;
    this.#seen = { request: lastRequest, conversation, enter: at.enter ?? seen.enter };

    if (cause !== this.#cause) this.#since.cause = now;
    this.#cause = cause;
    if (!safeToType || hasAny(conditions, 'keys')) this.#since.safe = now;
    if (conditions.limit !== this.#limit?.text) {
      const { limit: text } = conditions;
      this.#limit =
        text === undefined
          ? undefined
          : { resets: true, ...readLimitMessage(text, now), since: now, text };
    }
    const isKnown = this.#request?.text.startsWith(lastRequest.slice(0, 40));
    if (lastRequest !== seen.request && !isOwnPrompt(lastRequest) && !isKnown)
      this.#request = { text: lastRequest, isOvertaken: false };

    const deed = this.#underWay;
    const sinceDeedMs = now - (deed?.at ?? now);
    if (this.#seen.enter !== seen.enter) this.onUserMessage(now);
    else if (
      hasAny(conditions, 'keys') ||
      (hasAny(conditions, 'draft') && sinceDeedMs > OWN_DRAFT_MS)
    )
      this.#cancel();
    else if (deed && now - this.#since.safe >= SETTLE_MS && at.output >= deed.at)
      this.#reportResult(deed, detection);
    else if (cause === 'turn' && conversation !== seen.conversation && sinceDeedMs > RECOVERED_MS)
      this.#recovered();
  }

  /** Reports, once, whether an action helped. */
  #reportResult({ purpose: action }: Deed, { conditions }: Detection): void {
    if (this.#isResultReported) return;
    this.#isResultReported = true;
    const isPrompt = action !== 'compact' && action !== 'clear';
    const trouble = FAILURE_CAUSES.find(
      (it) => hasAny(conditions, it) && !(isPrompt && it === 'context-low'),
    );
    if (trouble || (action === 'compact' && !hasAny(conditions, 'compacted'))) {
      const why = (trouble && conditions[trouble]) || 'it was not confirmed';
      this.#emit({ type: 'action.failed', action, message: `The ${action} did not help: ${why}` });
      return;
    }
    const message = isPrompt
      ? `Claude Code is back at its prompt after the ${action}`
      : `The ${action} is confirmed`;
    this.#emit({ type: 'action.confirmed', action, message });
    if (isPrompt && !hasAny(conditions, 'context-low')) this.#recovered();
  }

  /**
   * Forgets the recovery attempts, except for nudges and restarts. Only progress in the task list
   * clears those, or they could go on forever.
   */
  #recovered(): void {
    this.#underWay = undefined;
    this.#deeds = this.#deeds.filter(({ purpose }) => purpose === 'nudge' || purpose === 'restart');
  }

  #cancel(): void {
    const action = this.#underWay?.purpose;
    this.#underWay = undefined;
    if (action)
      this.#emit({
        type: 'action.cancelled',
        action,
        message: `You stepped in, so nothing follows the ${action}`,
      });
  }
}
