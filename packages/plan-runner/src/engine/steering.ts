import { existsSync } from 'node:fs';
import type { Step } from '@ci/schema/internal';
import { isNoteFor, nameOf } from '@ci/status/internal';
import { deliveryOf, isRequested, listNotes, readNote } from '@ci/workspace/internal';
import { sleepUntil } from '../model/clock.js';
import { type EventLog, stateOf } from '../model/event-log.js';
import type { Job } from '../model/job.js';
import type { TimeAccount } from '../model/time-account.js';

const POLL_MS = 200;

interface Parts {
  job: Pick<Job, 'workspace' | 'settings'>;
  log: EventLog;
  run: AbortController;
  time: TimeAccount;
  /** The ids of the notes that another clone has acted on. */
  answeredNotes?: string[];
}

/** Carries out what the user asks of a live run from another terminal. */
export class Steering {
  /** Called after each new note. */
  onNote: (() => void) | undefined;
  readonly #job: Pick<Job, 'workspace' | 'settings'>;
  readonly #log: EventLog;
  readonly #run: AbortController;
  readonly #time: TimeAccount;
  readonly #answered: string[];
  readonly #restarts = new Map<string, AbortController>();

  /** Polls for requests until `run` aborts, and aborts `run` on a request to stop. */
  constructor({ job, log, run, time, answeredNotes = [] }: Parts) {
    this.#time = time;
    this.#job = job;
    this.#log = log;
    this.#run = run;
    this.#answered = answeredNotes;
    const timer = setInterval(() => this.#pollQuietly(), POLL_MS);
    run.signal.addEventListener('abort', () => clearInterval(timer));
  }

  /** Handles the notes and requests that have arrived since the last poll. */
  poll(): void {
    const { workspace } = this.#job;
    // A run whose workspace is gone could no longer be seen or stopped.
    if (isRequested(workspace, 'stop') || !existsSync(workspace.path)) this.#run.abort();
    for (const id of listNotes(workspace))
      if (!this.#log.state.notes.some((it) => it.id === id)) this.#receive(id);
  }

  /** The notes for a step, as the user wrote them. The journal's copies are redacted. */
  readNotes(step: Step, reader: 'agent' | 'reviewer'): string[] {
    this.poll();
    const { state } = this.#log;
    const missed = reader === 'reviewer' ? stateOf(state, step).missedNotes?.ids : undefined;
    const notes = state.notes.filter((it) => isNoteFor(it, step) && !missed?.includes(it.id));
    const firstOwn = notes.findIndex(({ id }) => step.added?.notes.includes(id));
    return notes.flatMap(({ id, addressee }, at) => {
      const text = readNote(this.#job.workspace, id);
      const about = state.steps.find(({ key }) => key === addressee && key !== step.key);
      const lead = about
        ? `About ${nameOf(about)}:\n`
        : at < firstOwn
          ? 'An earlier note, which still holds:\n'
          : '';
      return text === undefined ? [] : lead + text;
    });
  }

  #receive(id: string): void {
    const { workspace, settings } = this.#job;
    const { steps } = this.#log.state;
    const { addressee, isUrgent } = deliveryOf(id);
    // A note is taken to be about the attempt under way only if nothing else could be meant.
    const isAlone =
      settings.parallel === 1 &&
      !settings.ahead &&
      steps.every((it) => !it.search || it.search.ending);
    const isAnswer = !addressee && steps.some(({ status }) => status === 'blocked');
    this.#log.record({
      type: 'note.received',
      id,
      text: readNote(workspace, id) ?? '',
      addressee,
      sparesAttempts: (!isUrgent && (!isAlone || isAnswer)) || undefined,
      isAnswered: this.#answered.includes(id) || undefined,
    });
    for (const step of isUrgent ? steps.filter((it) => isNoteFor({ id, addressee }, it)) : []) {
      this.#restarts.get(step.id)?.abort();
      this.#restarts.delete(step.id);
    }
    this.onNote?.();
  }

  /** A signal that aborts when the step's current attempt must be restarted. */
  restartSignal(stepId: string): AbortSignal {
    const restart = this.#restarts.get(stepId) ?? new AbortController();
    this.#restarts.set(stepId, restart);
    return restart.signal;
  }

  /** Waits until that instant, and then for as long as the run is paused. */
  async waitAndObeyPause(until: number, signal: AbortSignal): Promise<void> {
    for (;;) {
      const mustPause = isRequested(this.#job.workspace, 'pause');
      if (signal.aborted) return;
      if (mustPause !== this.#log.state.isPaused)
        this.#log.record({ type: mustPause ? 'run.paused' : 'run.resumed' });
      const end = mustPause ? Number.POSITIVE_INFINITY : until;
      if (Date.now() >= end) return;
      await this.wait(Math.min(end, Date.now() + POLL_MS), signal);
    }
  }

  /** Waits until that instant, whether or not the run is paused. */
  wait(until: number, signal: AbortSignal): Promise<void> {
    return this.#time.during('waiting', () => sleepUntil(until, signal));
  }

  #pollQuietly(): void {
    try {
      this.poll();
    } catch {
      // The poll before the next attempt will hit the same error, and end the run with it.
    }
  }
}
