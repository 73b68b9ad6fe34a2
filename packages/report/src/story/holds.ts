import type { JournalEvent } from '@ci/schema';
import { nameOf } from '@ci/status/internal';

/** One step's wait for a usage limit or an outage holds back every step. No event says so for the others. */
export class Holds {
  #names = new Map<string, string>();
  #hold: { until: string; reason: string } | undefined;
  /** The steps that are due for an attempt, and when each could begin if it were not held. */
  readonly #due = new Map<string, string>();

  /** Gives the ids of the steps that are held from this event on, and why. */
  add(event: JournalEvent): { id: string; reason: string }[] {
    switch (event.type) {
      case 'run.started':
        this.#names = new Map(event.steps.map((step) => [step.id, nameOf(step)]));
        this.#hold = undefined;
        this.#due.clear();
        return [];
      case 'step.placed':
        this.#due.set(event.step, event.time);
        break;
      case 'attempt.finished': {
        const { decision, step } = event;
        if (decision.kind === 'continue' || decision.kind === 'retry')
          this.#due.set(step, decision.until);
        if (decision.kind === 'wait' && decision.until > (this.#hold?.until ?? '')) {
          const reason = `held back by ${this.#names.get(step)}, where ${decision.reason}`;
          this.#hold = { until: decision.until, reason };
        }
        break;
      }
      case 'attempt.started':
      case 'check.started':
      case 'step.finished':
        this.#due.delete(event.step);
        return [];
      default:
        return [];
    }
    const { until = '', reason = '' } = this.#hold ?? {};
    const held = [...this.#due].filter(([, from]) => from < until && event.time < until);
    for (const [id] of held) this.#due.delete(id);
    return held.map(([id]) => ({ id, reason }));
  }
}
