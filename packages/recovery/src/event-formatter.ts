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

/** Turns what a supervisor sees and does into events with messages, and drops repeats. */
export class EventFormatter {
  readonly #emit: (happening: Happening) => void;
  #lastReported: Detection;
  #lastMessage = '';

  constructor(first: Detection, emit: (happening: Happening) => void) {
    this.#lastReported = first;
    this.#emit = emit;
  }

  onDetection(detection: Detection): void {
    const { conditions, ...shown } = detection;
    const { state, cause, detail, safeToType } = shown;
    if (cause === this.#lastReported.cause && safeToType === this.#lastReported.safeToType) return;
    this.#lastReported = detection;
    const why = detail || (cause === state ? '' : cause);
    const where = cause === 'keys' && safeToType ? ', at an empty prompt' : '';
    this.#emit({
      type: 'state.changed',
      ...shown,
      message: why ? `${state}: ${why}${where}` : state,
    });
    if (!hasAny(conditions, 'idle')) this.#lastMessage = '';
  }

  /** Emits a message, unless it repeats the previous one and the state has not changed since. */
  emitOnce(type: 'alert' | 'waiting', message: string): void {
    if (message !== this.#lastMessage) this.#emit({ type, message });
    this.#lastMessage = message;
  }

  onTyped(action: Purpose, because: Cause, text: string): void {
    this.#emit({
      type: 'action.taken',
      action,
      text,
      message: `${NAMES[action]} (${because}): ${text}`,
    });
  }

  onSent(text: string): void {
    this.#emit({ type: 'action.taken', action: 'send', text, message: `Sent your text: ${text}` });
  }

  onRestart({ conditions }: Detection, because: Cause, text: string | undefined): void {
    const message = `Restarting Claude Code, which ${conditions.exit ?? `is stuck (${because})`}`;
    this.#emit({ type: 'action.taken', action: 'restart', text, message });
  }
}
