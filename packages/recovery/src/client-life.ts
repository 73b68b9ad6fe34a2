import { type Detection, hasAny } from './detect/conditions.js';
import type { Situation } from './policy/situation.js';
import type { TerminalEvent } from './terminal.js';

/** An exit this soon after a key is the person's doing. */
const AT_A_KEY_MS = 2000;
const LAST_LINES = 5;

/** What tells a crash from a leaving, once the client has exited. */
export class ClientLife {
  readonly #facts = { hadStarted: false, wasBusy: false, isMeant: false };

  took(event: TerminalEvent, sinceKeyMs: number): void {
    if (event.type === 'restart') this.#facts.hadStarted = true;
    if (event.type !== 'exit') return;
    this.#facts.isMeant = !event.signal && (event.code === 0 || sinceKeyMs < AT_A_KEY_MS);
    this.#facts.hadStarted ||= Boolean(event.signal);
  }

  /** Gives how it ended, if it has. */
  saw({ conditions, safeToType }: Detection, screen: string[]): Situation['exit'] {
    this.#facts.hadStarted ||= safeToType || hasAny(conditions, 'turn', 'draft');
    if (hasAny(conditions, 'exit'))
      return { ...this.#facts, lastLines: screen.filter(Boolean).slice(-LAST_LINES).join(' ') };
    if (!hasAny(conditions, 'gone')) this.#facts.wasBusy = hasAny(conditions, 'turn', 'dialog');
    return undefined;
  }
}
