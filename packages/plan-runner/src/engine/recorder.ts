import { printable, type Redact } from '@ci/files';
import { type ActivityEvent, clip, formatTime, type JournalEvent, type RunEvent } from '@ci/schema';
import { mapFreeText, safeListener, type Untimed } from '@ci/schema/internal';
import { type ActivityFile, describeEvent, type Journal, type RunState } from '@ci/status/internal';
import { type EventLog, stateOf } from '../model/event-log.js';
import type { Host } from '../model/host.js';
import { type CappedLog, openCappedLog } from './capped-log.js';

const LOG_CAP_BYTES = 16 * 1024 * 1024;
const MAX_TEXT_LENGTH = 10_000;

export type EventSink = Pick<Journal, 'state' | 'append'>;

interface RecorderOptions {
  journal: EventSink;
  logPath: string;
  activity: ActivityFile;
  redact: Redact;
  onEvent: Host['onEvent'];
}

/**
 * All of a run's events pass through here. Each is redacted, and then sent to the journal, the log
 * and the listener.
 */
export class Recorder implements EventLog {
  readonly #options: RecorderOptions;
  readonly #noticed = new Set<string>();
  readonly #notify: NonNullable<Host['onEvent']>;
  #log: CappedLog | undefined;
  #isClosed = false;

  constructor(options: RecorderOptions) {
    this.#options = options;
    this.#notify = safeListener(options.onEvent, (message) => {
      // Nothing may follow a run's last event.
      if (!this.#isClosed && !this.state.end) this.warn(message);
    });
  }

  get state(): RunState {
    return this.#options.journal.state;
  }

  readonly clean = (text: string): string => this.#options.redact(printable(text));

  record(untimed: Untimed<JournalEvent>): void {
    const event = this.#prepare(untimed);
    this.#options.journal.append(event);
    this.#publish(event);
  }

  /** Like {@link record}, but the listener gets the event even if the journal cannot be written. */
  recordIfPossible(untimed: Untimed<JournalEvent>): void {
    const event = this.#prepare(untimed);
    try {
      this.#options.journal.append(event);
    } catch {
      // The next call of `record` will hit the same error, and end the run with it.
    }
    this.#publish(event);
  }

  warn(message: string, step?: { id: string }): void {
    this.recordIfPossible({ type: 'warning', step: step?.id, message });
  }

  notice(message: string): void {
    if (!this.#noticed.has(message)) this.warn(message);
    this.#noticed.add(message);
  }

  /** Records which checks a step must pass, if they differ from those in the journal. */
  chooseChecks(step: { id: string }, checks: string[]): void {
    const known = stateOf(this.state, step);
    if (known.status !== 'skipped' && known.checks.join('\n') !== checks.map(this.clean).join('\n'))
      this.record({ type: 'checks.chosen', step: step.id, checks });
  }

  activity(step: string, kind: ActivityEvent['kind'], text: string): void {
    const event = this.#prepare<ActivityEvent>({ type: 'activity', step, kind, text });
    this.#options.activity.add(event);
    this.#publish(event);
  }

  logPrompt(prompt: string): void {
    this.#toLog((log) =>
      log.detail(`${formatTime(Date.now())} Prompt:\n${indent(this.clean(prompt))}`),
    );
  }

  close(): void {
    this.#isClosed = true;
    this.#log?.close();
    this.#options.activity.close();
  }

  #prepare<Event extends RunEvent = JournalEvent>(untimed: Untimed<Event>): Event {
    const { type, ...fields } = untimed as Untimed<RunEvent>;
    const event = { type, time: new Date().toISOString(), ...fields } as Event;
    return mapFreeText(event, (text) =>
      clip(this.clean(text.slice(0, 2 * MAX_TEXT_LENGTH)), MAX_TEXT_LENGTH),
    );
  }

  #publish(event: RunEvent): void {
    const line = describeEvent(event, this.state);
    if (line) {
      this.#toLog((log) => {
        log[line.tone === 'chatter' ? 'detail' : 'write'](`${formatTime(event.time)} ${line.text}`);
        if (line.detail) log.detail(indent(line.detail));
      });
    }
    this.#notify(event, this.state);
  }

  #toLog(write: (log: CappedLog) => void): void {
    try {
      this.#log ??= openCappedLog(this.#options.logPath, LOG_CAP_BYTES);
      write(this.#log);
    } catch {
      // The log is only a view. A full disk ends the run when a write to the journal fails.
    }
  }
}

function indent(text: string): string {
  return text.trimEnd().replace(/^(?=.)/gm, '    ');
}
