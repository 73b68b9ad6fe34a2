import { existsSync } from 'node:fs';
import { type Workspace } from '@ci/workspace';
import { isRequested, listNotes, readNote, withdraw } from '@ci/workspace/internal';
import { sleepUntil } from '../model/clock.js';
import type { EventLog } from '../model/event-log.js';
import type { TimeAccount } from '../model/time-account.js';

const POLL_MS = 200;

/** Carries out what the user asks of a live run from another terminal. */
export class Steering {
  readonly #workspace: Workspace;
  readonly #log: EventLog;
  readonly #run: AbortController;
  readonly #time: TimeAccount;
  readonly #restarts = new Map<string, AbortController>();

  /** Polls for requests until `run` aborts, and aborts `run` on a request to stop. */
  constructor(workspace: Workspace, log: EventLog, run: AbortController, time: TimeAccount) {
    this.#time = time;
    this.#workspace = workspace;
    this.#log = log;
    this.#run = run;
    const timer = setInterval(() => this.#pollQuietly(), POLL_MS);
    run.signal.addEventListener('abort', () => clearInterval(timer));
  }

  /** Handles the notes and requests that have arrived since the last poll. */
  poll(): void {
    const workspace = this.#workspace;
    // A run whose workspace is gone could no longer be seen or stopped.
    if (isRequested(workspace, 'stop') || !existsSync(workspace.path)) this.#run.abort();
    // The request is read before the notes, so that the note which came with it is not missed.
    const mustRestart = isRequested(workspace, 'restart');
    for (const id of listNotes(workspace).filter((it) => !this.#log.state.notes.includes(it))) {
      this.#log.record({ type: 'note.received', id, text: readNote(workspace, id) ?? '' });
    }
    if (!mustRestart) return;
    withdraw(workspace, 'restart');
    // An attempt that began after the note has read it already, and is not restarted.
    for (const { id } of this.#log.state.steps.filter((step) => step.hasUnreadNote)) {
      this.#restarts.get(id)?.abort();
      this.#restarts.delete(id);
    }
  }

  /** The user's notes as they wrote them. The journal's copies are redacted. */
  readNotes(): string[] {
    this.poll();
    return this.#log.state.notes.flatMap((id) => readNote(this.#workspace, id) ?? []);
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
      const mustPause = isRequested(this.#workspace, 'pause');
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
