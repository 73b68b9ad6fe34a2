import { type Detection, hasAny } from './detect/conditions.js';
import type { Situation } from './policy/situation.js';
import type { TerminalEvent } from './terminal.js';

/** An exit this soon after a key press counts as the person quitting. */
const QUIT_KEY_WINDOW_MS = 2000;
const LAST_LINES = 5;

/** Collects the facts that distinguish a crash of the client from a deliberate exit. */
export class ExitTracker {
  readonly #facts = { hadStarted: false, wasBusy: false, isMeant: false };

  onEvent(event: TerminalEvent, sinceKeyMs: number): void {
    if (event.type === 'restart') this.#facts.hadStarted = true;
    if (event.type !== 'exit') return;
    this.#facts.isMeant = !event.signal && (event.code === 0 || sinceKeyMs < QUIT_KEY_WINDOW_MS);
    this.#facts.hadStarted ||= Boolean(event.signal);
  }

  /** Records a detection. Returns how the client exited, if it has. */
  onDetection({ conditions, safeToType }: Detection, screen: string[]): Situation['exit'] {
    this.#facts.hadStarted ||= safeToType || hasAny(conditions, 'turn', 'draft');
    if (hasAny(conditions, 'exit'))
      return { ...this.#facts, lastLines: screen.filter(Boolean).slice(-LAST_LINES).join(' ') };
    if (!hasAny(conditions, 'gone')) this.#facts.wasBusy = hasAny(conditions, 'turn', 'dialog');
    return undefined;
  }
}
