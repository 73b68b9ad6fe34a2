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

  /** Watches until `run` aborts, and aborts it on a request to stop. */
  constructor(workspace: Workspace, log: EventLog, run: AbortController, time: TimeAccount) {
    this.#time = time;
    this.#workspace = workspace;
    this.#log = log;
    this.#run = run;
    const timer = setInterval(() => this.#lookQuietly(), POLL_MS);
    run.signal.addEventListener('abort', () => clearInterval(timer));
  }

  /** Takes in whatever has come since the last look. */
  look(): void {
    const workspace = this.#workspace;
    // A run whose workspace is gone could no longer be seen or stopped.
    if (isRequested(workspace, 'stop') || !existsSync(workspace.path)) this.#run.abort();
    // Seen before the notes are, so that the note which came with it is not missed.
    const mustRestart = isRequested(workspace, 'restart');
    for (const id of listNotes(workspace).filter((it) => !this.#log.state.notes.includes(it))) {
      this.#log.record({ type: 'note.received', id, text: readNote(workspace, id) ?? '' });
    }
    if (!mustRestart) return;
    withdraw(workspace, 'restart');
    // An attempt that began after the note has it already.
    for (const { id } of this.#log.state.steps.filter((step) => step.hasUnreadNote)) {
      this.#restarts.get(id)?.abort();
      this.#restarts.delete(id);
    }
  }

  /** The user's notes as they wrote them. The journal's copies are redacted. */
  readNotes(): string[] {
    this.look();
    return this.#log.state.notes.flatMap((id) => readNote(this.#workspace, id) ?? []);
  }

  /** A signal that aborts when the attempt that a step now has under way is to be begun again. */
  restartSignal(stepId: string): AbortSignal {
    const restart = this.#restarts.get(stepId) ?? new AbortController();
    this.#restarts.set(stepId, restart);
    return restart.signal;
  }

  /** Rests until that instant, and for as long as the run is paused. */
  async rest(until: number, signal: AbortSignal): Promise<void> {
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

  /** Waits until that instant, paused or not. */
  wait(until: number, signal: AbortSignal): Promise<void> {
    return this.#time.during('waiting', () => sleepUntil(until, signal));
  }

  #lookQuietly(): void {
    try {
      this.look();
    } catch {
      // The look before the next attempt meets the same fault, and ends the run with it.
    }
  }
}
