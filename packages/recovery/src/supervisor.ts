import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { IterateError, toIterateError } from '@ci/schema';
import { type Detection, hasAny } from './detect/conditions.js';
import { Observer } from './detect/observer.js';
import { EventFormatter } from './event-formatter.js';
import type { Ending, Happening } from './events.js';
import { ExitTracker } from './exit-tracker.js';
import { SETTLE_MS } from './policy/decide.js';
import {
  type Action,
  backoffMs,
  type Deed,
  type Policy,
  type Situation,
} from './policy/situation.js';
import { RecoveryHistory } from './recovery-history.js';
import { SafeTyper } from './safe-typer.js';
import { rulesOf, type Settings } from './settings.js';
import type { Tasks } from './tasks/task-tracker.js';
import type { Terminal, TerminalEvent } from './terminal.js';
import { MAX_TEXT_LENGTH, toTypable } from './typing.js';

export interface SupervisorOptions {
  terminal: Terminal;
  settings: Settings;
  policy: Policy;
  request?: string;
  /** Reads the task list anew, and calls `onTasks` if it has changed. */
  refreshTasks: () => void;
  emit: (happening: Happening) => void;
  end: (ending: Ending) => void;
}

const TICK_MS = 500;
/** The screen is read once output pauses this long, so that half a frame is seldom seen. */
const FRAME_GAP_MS = 30;
/** If the client shows no sign of what was typed, nothing more is typed for this long. */
const ECHO_TIMEOUT_MS = 10_000;

const NO_ECHO =
  'The terminal shows no sign of what was typed. Check that it is alive, and is the one being read.';

/** The supervision loop: it reads the screen, asks the policy what to do, and does it. */
export class Supervisor {
  detection: Detection;
  /** Whether supervision is paused, as it is in a person's terminal once all tasks are done. */
  isPassive = false;
  readonly #options: SupervisorOptions;
  readonly #observer: Observer;
  readonly #history: RecoveryHistory;
  readonly #formatter: EventFormatter;
  readonly #typer: SafeTyper;
  readonly #exitTracker = new ExitTracker();
  #timers: { tick?: NodeJS.Timeout; frame?: NodeJS.Timeout } = {};
  #isActing = false;
  #isClosed = false;
  #failures = { count: 0, at: 0, since: 0 };

  constructor(options: SupervisorOptions) {
    const { terminal, settings, request, emit } = options;
    const now = Date.now();
    this.#options = options;
    this.#observer = new Observer(terminal.size, rulesOf(settings), now, (data) =>
      terminal.reply?.(data),
    );
    this.#typer = new SafeTyper(terminal, this.#observer, () =>
      this.#isClosed ? undefined : this.#readSituation(),
    );
    this.#history = new RecoveryHistory(now, request, emit);
    this.detection = this.#observer.detectAt(now);
    this.#formatter = new EventFormatter(this.detection, emit);
  }

  get screen(): string[] {
    return this.#observer.screen.lines;
  }

  async open(): Promise<void> {
    await this.#options.terminal.open((event) => this.#handleEvent(event));
    if (this.#isClosed) return;
    this.#timers.tick = setInterval(() => this.#step(), TICK_MS);
    this.#timers.frame = setTimeout(() => this.#step(), FRAME_GAP_MS);
  }

  close(): void {
    this.#isClosed = true;
    clearInterval(this.#timers.tick);
    clearTimeout(this.#timers.frame);
  }

  onTasks(tasks: Tasks): void {
    this.#history.onTasks(tasks, Date.now());
    if (!this.isPassive || tasks.standing !== 'open') return;
    this.isPassive = false;
    this.#options.emit({
      type: 'supervision.woke',
      message: `There are open tasks again. The next is: ${tasks.next}`,
    });
  }

  /** Types the user's own text. @throws IterateError if that is not safe now. */
  async send(given: string): Promise<void> {
    const text = toTypable(given, this.#options.terminal.longestText ?? MAX_TEXT_LENGTH);
    const { safeMs, detection } = this.#readSituation();
    if (detection.safeToType && safeMs < SETTLE_MS) await sleep(SETTLE_MS);
    const isFree = ({ now, safeMs: since }: Situation): boolean =>
      since >= SETTLE_MS && !this.#isActing && !this.#awaitsEcho(now);
    if (!(await this.#typer.typeIf(text, isFree))) {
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
    this.#history.onUserMessage(Date.now());
    this.#formatter.onSent(text);
  }

  #handleEvent(event: TerminalEvent): Promise<void> {
    const now = Date.now();
    if (event.type === 'warning') this.#options.emit(event);
    return new Promise((resolve) =>
      this.#observer.enqueue(event, now, () => {
        this.#exitTracker.onEvent(event, now - (this.#observer.at.key ?? 0));
        if (!this.#isClosed) this.#timers.frame?.refresh();
        resolve();
      }),
    );
  }

  #step(): void {
    try {
      const situation = this.#readSituation();
      const action = this.#isActing || this.#typer.isPasting ? undefined : this.#choose(situation);
      if (!action) return;
      if (action.kind === 'type' && situation.isUnresponsive)
        this.#formatter.emitOnce('alert', NO_ECHO);
      if (action.kind === 'type' || action.kind === 'restart') void this.#act(action);
      else this.#finishOrReport(action);
    } catch (error) {
      const { message: reason, hint } = toIterateError(error);
      this.#finishOrReport({ kind: 'finish', outcome: 'error', reason, hint });
    }
  }

  #readSituation(): Situation {
    const { terminal, settings } = this.#options;
    const now = Date.now();
    const detection = this.#observer.detectAt(now);
    this.detection = detection;
    // Our own pasted text looks like a draft until its Enter arrives, and is not reported as one.
    const { at, isPasting } = this.#typer;
    const isOurs = (isPasting || now - at < SETTLE_MS) && (this.#observer.at.key ?? 0) < at;
    if (detection.cause !== 'draft' || !isOurs) this.#formatter.onDetection(detection);
    this.#history.onDetection(detection, this.#observer, now);
    return {
      ...this.#history.snapshot(now),
      detection,
      lastActivity: this.#observer.lastActivity,
      stillMs: now - this.#observer.at.content,
      isUnresponsive:
        this.#failures.count === 0 &&
        this.#observer.at.output < this.#typer.at &&
        !this.#awaitsEcho(now),
      exit: this.#exitTracker.onDetection(detection, this.screen),
      terminal: {
        isAttended: terminal.isAttended ?? false,
        canRestart: terminal.restart !== undefined,
        longestText: terminal.longestText ?? MAX_TEXT_LENGTH,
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
    return this.#options.policy(situation);
  }

  #awaitsEcho(now: number): boolean {
    const sinceMs = now - this.#typer.at;
    return sinceMs < (this.#observer.at.output >= this.#typer.at ? SETTLE_MS : ECHO_TIMEOUT_MS);
  }

  #finishOrReport(action: Exclude<Action, { kind: 'type' | 'restart' }>): void {
    const { terminal, emit, end, refreshTasks } = this.#options;
    if (action.kind === 'finish') {
      const { kind: _kind, ...ending } = action;
      const before = this.#history.snapshot(0).tasks;
      refreshTasks();
      if (this.#history.snapshot(0).tasks !== before) return;
      if (!terminal.isAttended || hasAny(this.detection.conditions, 'exit')) return end(ending);
      this.isPassive = action.outcome === 'completed';
      if (this.isPassive)
        return emit({
          type: 'supervision.passive',
          message: `${action.reason}. Nothing more is done unless tasks are added.`,
        });
    }
    const message =
      action.kind === 'finish'
        ? [action.reason, action.hint].filter(Boolean).join('. ')
        : action.message;
    this.#formatter.emitOnce(action.kind === 'wait' ? 'waiting' : 'alert', message);
  }

  async #act(action: Extract<Action, { kind: 'type' | 'restart' }>): Promise<void> {
    const { terminal, refreshTasks } = this.#options;
    const { because } = action;
    const purpose = action.kind === 'type' ? action.purpose : 'restart';
    this.#isActing = true;
    try {
      if (action.kind === 'restart') {
        this.#history.recordAction({ purpose, because, at: Date.now() });
        this.#formatter.onRestart(this.detection, because, action.prompt);
        await terminal.restart?.(action);
        await new Promise<void>((resolve) => this.#observer.afterAll(resolve));
      } else {
        const text = toTypable(action.text, terminal.longestText ?? MAX_TEXT_LENGTH);
        refreshTasks();
        const isStillWanted = (situation: Situation): boolean =>
          !hasAny(situation.detection.conditions, 'keys') &&
          isDeepStrictEqual(this.#options.policy(situation), action);
        if (!(await this.#typer.typeIf(text, isStillWanted))) return;
        this.#history.recordAction({ purpose, because, at: this.#typer.at });
        this.#formatter.onTyped(action.purpose, because, text);
      }
      this.#failures.count = 0;
    } catch (error) {
      this.#fail(purpose, error);
    } finally {
      this.#isActing = false;
    }
  }

  /**
   * Handles a failure of the terminal itself. It may be temporary, so the action is retried until
   * the failures have lasted for `hang_timeout`.
   */
  #fail(action: Deed['purpose'], error: unknown): void {
    const { emit, settings } = this.#options;
    const { message, hint } = toIterateError(error);
    const at = Date.now();
    const count = this.#failures.count + 1;
    const since = count === 1 ? at : this.#failures.since;
    this.#failures = { count, at, since };
    emit({ type: 'action.failed', action, message: `The ${action} failed: ${message}` });
    if (count === 1) emit({ type: 'alert', message: `Cannot ${action}: ${message}. ${hint}` });
    if (count > settings.retry_attempts && at - since >= settings.hang_timeout * 1000)
      this.#finishOrReport({ kind: 'finish', outcome: 'error', reason: message, hint });
  }
}
