import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { IterateError, toIterateError } from '@ci/schema';
import { ClientLife } from './client-life.js';
import { type Detection, hasAny } from './detect/conditions.js';
import { Observer } from './detect/observer.js';
import { EventFormatter } from './event-formatter.js';
import type { Ending, Happening } from './events.js';
import { Memory } from './memory.js';
import { SETTLE_MS } from './policy/decide.js';
import {
  type Action,
  backoffMs,
  type Deed,
  type Policy,
  type Situation,
} from './policy/situation.js';
import { rulesOf, type Settings } from './settings.js';
import type { Tasks } from './tasks/task-tracker.js';
import type { Terminal, TerminalEvent } from './terminal.js';
import { LONGEST_TEXT, toTypable } from './typing.js';
import { Typist } from './typist.js';

export interface Parts {
  terminal: Terminal;
  settings: Settings;
  policy: Policy;
  request?: string;
  /** Reads the task list anew, and calls `sawTasks` if it has changed. */
  refreshTasks: () => void;
  tell: (happening: Happening) => void;
  end: (ending: Ending) => void;
}

const TICK_MS = 500;
/** Output is looked at once it pauses this long, so that half a frame is seldom seen. */
const FRAME_GAP_MS = 30;
/** A client that shows no sign of what was typed is given this long before anything more is. */
const ECHO_PATIENCE_MS = 10_000;

const NO_ECHO =
  'The terminal shows no sign of what was typed. Check that it is alive, and is the one being read.';

/** Looks, asks the policy, and acts. */
export class Supervisor {
  detection: Detection;
  /** In a person's terminal, once all tasks are done. */
  isPassive = false;
  readonly #parts: Parts;
  readonly #observer: Observer;
  readonly #memory: Memory;
  readonly #formatter: EventFormatter;
  readonly #typist: Typist;
  readonly #client = new ClientLife();
  #timers: { tick?: NodeJS.Timeout; frame?: NodeJS.Timeout } = {};
  #isActing = false;
  #isClosed = false;
  #failures = { count: 0, at: 0, since: 0 };

  constructor(parts: Parts) {
    const { terminal, settings, request, tell } = parts;
    const now = Date.now();
    this.#parts = parts;
    this.#observer = new Observer(terminal.size, rulesOf(settings), now, (data) =>
      terminal.reply?.(data),
    );
    this.#typist = new Typist(terminal, this.#observer, () =>
      this.#isClosed ? undefined : this.#look(),
    );
    this.#memory = new Memory(now, request, tell);
    this.detection = this.#observer.look(now);
    this.#formatter = new EventFormatter(this.detection, tell);
  }

  get screen(): string[] {
    return this.#observer.screen.lines;
  }

  async open(): Promise<void> {
    await this.#parts.terminal.open((event) => this.#take(event));
    if (this.#isClosed) return;
    this.#timers.tick = setInterval(() => this.#step(), TICK_MS);
    this.#timers.frame = setTimeout(() => this.#step(), FRAME_GAP_MS);
  }

  close(): void {
    this.#isClosed = true;
    clearInterval(this.#timers.tick);
    clearTimeout(this.#timers.frame);
  }

  sawTasks(tasks: Tasks | undefined): void {
    this.#memory.sawTasks(tasks, Date.now());
    if (!this.isPassive || tasks?.standing !== 'open') return;
    this.isPassive = false;
    this.#parts.tell({
      type: 'supervision.woke',
      message: `There are open tasks again. The next is: ${tasks.next}`,
    });
  }

  /** Types the user's own text. @throws IterateError if that is not safe now. */
  async send(given: string): Promise<void> {
    const text = toTypable(given, this.#parts.terminal.longestText ?? LONGEST_TEXT);
    const { safeMs, detection } = this.#look();
    if (detection.safeToType && safeMs < SETTLE_MS) await sleep(SETTLE_MS);
    const isFree = ({ now, safeMs: since }: Situation): boolean =>
      since >= SETTLE_MS && !this.#isActing && !this.#awaitsEcho(now);
    if (!(await this.#typist.typeIf(text, isFree))) {
      const { state, cause, safeToType } = this.detection;
      const why = safeToType
        ? 'somebody has just typed to Claude Code'
        : `Claude Code is ${state} (${cause})`;
      throw new IterateError('NOT_SAFE_TO_TYPE', `Nothing was typed: ${why}`, {
        hint: safeToType
          ? 'Try again once they have stopped.'
          : 'Text goes only to an empty prompt. A dialog is never answered this way.',
      });
    }
    this.#memory.userSpoke(Date.now());
    this.#formatter.sent(text);
  }

  #take(event: TerminalEvent): Promise<void> {
    const now = Date.now();
    if (event.type === 'warning') this.#parts.tell(event);
    return new Promise((resolve) =>
      this.#observer.take(event, now, () => {
        this.#client.took(event, now - (this.#observer.at.key ?? 0));
        if (!this.#isClosed) this.#timers.frame?.refresh();
        resolve();
      }),
    );
  }

  #step(): void {
    try {
      const situation = this.#look();
      const action = this.#isActing || this.#typist.isPasting ? undefined : this.#choose(situation);
      if (!action) return;
      if (action.kind === 'type' && situation.isUnresponsive) this.#formatter.say('alert', NO_ECHO);
      if (action.kind === 'type' || action.kind === 'restart') void this.#act(action);
      else this.#say(action);
    } catch (error) {
      const { message: reason, hint } = toIterateError(error);
      this.#say({ kind: 'finish', outcome: 'error', reason, hint });
    }
  }

  #look(): Situation {
    const { terminal, settings } = this.#parts;
    const now = Date.now();
    const detection = this.#observer.look(now);
    this.detection = detection;
    // What we paste is a draft too, until its Enter arrives.
    const { at, isPasting } = this.#typist;
    const isOurs = (isPasting || now - at < SETTLE_MS) && (this.#observer.at.key ?? 0) < at;
    if (detection.cause !== 'draft' || !isOurs) this.#formatter.saw(detection);
    this.#memory.saw(detection, this.#observer, now);
    return {
      ...this.#memory.recall(now),
      detection,
      lastActivity: this.#observer.lastActivity,
      stillMs: now - this.#observer.at.content,
      isUnresponsive:
        this.#failures.count === 0 &&
        this.#observer.at.output < this.#typist.at &&
        !this.#awaitsEcho(now),
      exit: this.#client.saw(detection, this.screen),
      terminal: {
        isAttended: terminal.isAttended ?? false,
        canRestart: terminal.restart !== undefined,
        longestText: terminal.longestText ?? LONGEST_TEXT,
      },
      settings,
    };
  }

  #choose(situation: Situation): Action | undefined {
    const { now, exit, settings } = situation;
    const { count, at } = this.#failures;
    if (this.#isClosed || now - at < Math.max(backoffMs(count, settings), count && SETTLE_MS))
      return undefined;
    if (!exit && (this.isPassive || this.#awaitsEcho(now))) return undefined;
    return this.#parts.policy(situation);
  }

  #awaitsEcho(now: number): boolean {
    const sinceMs = now - this.#typist.at;
    return sinceMs < (this.#observer.at.output >= this.#typist.at ? SETTLE_MS : ECHO_PATIENCE_MS);
  }

  #say(action: Exclude<Action, { kind: 'type' | 'restart' }>): void {
    const { terminal, tell, end, refreshTasks } = this.#parts;
    if (action.kind === 'finish') {
      const { kind: _kind, ...ending } = action;
      const before = this.#memory.recall(0).tasks;
      refreshTasks();
      if (this.#memory.recall(0).tasks !== before) return;
      if (!terminal.isAttended || hasAny(this.detection.conditions, 'exit')) return end(ending);
      this.isPassive = action.outcome === 'completed';
      if (this.isPassive)
        return tell({
          type: 'supervision.passive',
          message: `${action.reason}. Nothing more is done unless tasks are added.`,
        });
    }
    const message =
      action.kind === 'finish'
        ? [action.reason, action.hint].filter(Boolean).join('. ')
        : action.message;
    this.#formatter.say(action.kind === 'wait' ? 'waiting' : 'alert', message);
  }

  async #act(action: Extract<Action, { kind: 'type' | 'restart' }>): Promise<void> {
    const { terminal, refreshTasks } = this.#parts;
    const { because } = action;
    const purpose = action.kind === 'type' ? action.purpose : 'restart';
    this.#isActing = true;
    try {
      if (action.kind === 'restart') {
        this.#memory.did({ purpose, because, at: Date.now() });
        this.#formatter.restarts(this.detection, because, action.prompt);
        await terminal.restart?.(action);
        await new Promise<void>((resolve) => this.#observer.afterAll(resolve));
      } else {
        const text = toTypable(action.text, terminal.longestText ?? LONGEST_TEXT);
        refreshTasks();
        const isStillWanted = (situation: Situation): boolean =>
          !hasAny(situation.detection.conditions, 'keys') &&
          isDeepStrictEqual(this.#parts.policy(situation), action);
        if (!(await this.#typist.typeIf(text, isStillWanted))) return;
        this.#memory.did({ purpose, because, at: this.#typist.at });
        this.#formatter.typed(action.purpose, because, text);
      }
      this.#failures.count = 0;
    } catch (error) {
      this.#fail(purpose, error);
    } finally {
      this.#isActing = false;
    }
  }

  /** The terminal itself has failed. That may pass, so it is tried again until it has lasted as long as a hang. */
  #fail(action: Deed['purpose'], error: unknown): void {
    const { tell, settings } = this.#parts;
    const { message, hint } = toIterateError(error);
    const at = Date.now();
    const count = this.#failures.count + 1;
    const since = count === 1 ? at : this.#failures.since;
    this.#failures = { count, at, since };
    tell({ type: 'action.failed', action, message: `The ${action} failed: ${message}` });
    if (count === 1) tell({ type: 'alert', message: `Cannot ${action}: ${message}. ${hint}` });
    if (count > settings.retry_attempts && at - since >= settings.hang_timeout * 1000)
      this.#say({ kind: 'finish', outcome: 'error', reason: message, hint });
  }
}
