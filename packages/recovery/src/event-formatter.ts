import { type Cause, type Detection, hasAny } from './detect/conditions.js';
import type { Happening } from './events.js';
import type { Purpose } from './policy/situation.js';

const NAMES: Record<Purpose, string> = {
  compact: 'Compacting',
  clear: 'Beginning a fresh conversation',
  brief: 'Briefing the fresh conversation',
  resume: 'Resuming',
  retry: 'Trying again',
  nudge: 'Nudging',
};

/** Puts what a supervisor sees and does into words, and does not repeat itself. */
export class EventFormatter {
  readonly #tell: (happening: Happening) => void;
  #told: Detection;
  #lastSaid = '';

  constructor(first: Detection, tell: (happening: Happening) => void) {
    this.#told = first;
    this.#tell = tell;
  }

  saw(detection: Detection): void {
    const { conditions, ...shown } = detection;
    const { state, cause, detail, safeToType } = shown;
    if (cause === this.#told.cause && safeToType === this.#told.safeToType) return;
    this.#told = detection;
    const why = detail || (cause === state ? '' : cause);
    const where = cause === 'keys' && safeToType ? ', at an empty prompt' : '';
    this.#tell({
      type: 'state.changed',
      ...shown,
      message: why ? `${state}: ${why}${where}` : state,
    });
    if (!hasAny(conditions, 'idle')) this.#lastSaid = '';
  }

  /** Once, until the state changes or something else is said. */
  say(type: 'alert' | 'waiting', message: string): void {
    if (message !== this.#lastSaid) this.#tell({ type, message });
    this.#lastSaid = message;
  }

  typed(action: Purpose, because: Cause, text: string): void {
    this.#tell({
      type: 'action.taken',
      action,
      text,
      message: `${NAMES[action]} (${because}): ${text}`,
    });
  }

  sent(text: string): void {
    this.#tell({ type: 'action.taken', action: 'send', text, message: `Sent your text: ${text}` });
  }

  restarts({ conditions }: Detection, because: Cause, text: string | undefined): void {
    const message = `Restarting Claude Code, which ${conditions.exit ?? `is stuck (${because})`}`;
    this.#tell({ type: 'action.taken', action: 'restart', text, message });
  }
}
