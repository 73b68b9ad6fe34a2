import type { Conclusion } from '@ci/schema';
import { type EventLog, stateOf } from '../model/event-log.js';
import type { Steering } from './steering.js';

/** Tells the scheduler which of the steps that have ended badly go on, since the user has answered them. */
export class Answers {
  readonly #log: EventLog;
  readonly #steering: Steering;
  /** A step gets one more go for each note, even if that go never comes as far as an agent. */
  readonly #used = new Set<string>();

  constructor(log: EventLog, steering: Steering) {
    this.#log = log;
    this.#steering = steering;
  }

  listen(listener: (() => void) | undefined): void {
    this.#steering.onNote = listener;
  }

  /** Whether the step has a new note that names it or, if it is blocked, any new note. */
  take(step: { id: string }, { outcome }: Conclusion): boolean {
    const { state } = this.#log;
    const { ids = [] } = stateOf(state, step).missedNotes ?? {};
    const answer = state.notes.findLast(
      ({ id, addressee }) => ids.includes(id) && (addressee || outcome === 'blocked'),
    );
    const key = `${step.id} ${answer?.id}`;
    if (!answer || this.#used.has(key)) return false;
    this.#used.add(key);
    return true;
  }
}
