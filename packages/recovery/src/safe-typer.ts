import { setImmediate as nextTurn } from 'node:timers/promises';
import { IterateError } from '@ci/schema';
import { hasAny } from './detect/conditions.js';
import type { Observer } from './detect/observer.js';
import type { Situation } from './policy/situation.js';
import type { Terminal } from './terminal.js';

/** Older clients need this long to treat a paste as finished. */
const ENTER_DELAY_MS = 300;
const MAX_LOOKS = 10;

/**
 * Does all of the supervisor's typing. Before each write it processes all pending events, and
 * checks the screen again.
 */
export class SafeTyper {
  /** When typing last began. */
  at = 0;
  /** Whether our text is in the prompt, waiting for Enter. */
  isPasting = false;
  readonly #terminal: Terminal;
  readonly #observer: Observer;
  readonly #readSituation: () => Situation | undefined;

  /** `readSituation` returns undefined once supervision is over. */
  constructor(terminal: Terminal, observer: Observer, readSituation: () => Situation | undefined) {
    this.#terminal = terminal;
    this.#observer = observer;
    this.#readSituation = readSituation;
  }

  /**
   * Types the text if the prompt is empty and `isWanted` agrees. Returns whether it typed.
   * @throws IterateError if the text had to be left in the prompt.
   */
  async typeIf(text: string, isWanted: (situation: Situation) => boolean): Promise<boolean> {
    const { keyboard } = this.#terminal;
    const hasTyped = await this.#withFreshSituation(async (situation) => {
      if (this.isPasting || !situation.detection.safeToType || !isWanted(situation)) return false;
      this.at = situation.now;
      this.isPasting = keyboard !== undefined;
      await (keyboard ? keyboard.paste(text) : this.#terminal.submit(text));
      return true;
    });
    if (!hasTyped || !keyboard) return hasTyped ?? false;
    try {
      await this.#pressEnterOnDraft(keyboard);
    } finally {
      this.isPasting = false;
    }
    return true;
  }

  /**
   * Presses Enter only while our untouched draft is showing. Otherwise Enter could answer a dialog
   * that has just opened, or send what a person has added.
   */
  async #pressEnterOnDraft(keyboard: NonNullable<Terminal['keyboard']>): Promise<void> {
    for (let looks = 0; looks < MAX_LOOKS; looks += 1) {
      await new Promise((resolve) => setTimeout(resolve, ENTER_DELAY_MS));
      const isStillEmpty = await this.#withFreshSituation(async ({ detection }) => {
        const isUntouched = (this.#observer.at.key ?? 0) < this.at;
        if (detection.safeToType) return true;
        if (!isUntouched || !hasAny(detection.conditions, 'draft')) throw leftInPromptError();
        keyboard.pressEnter();
        return false;
      });
      if (!isStillEmpty) return;
    }
  }

  /** Reads the screen and calls `act` in the same tick, so that no event can come between the two. */
  async #withFreshSituation(
    act: (situation: Situation) => Promise<boolean>,
  ): Promise<boolean | undefined> {
    await this.#terminal.flush?.();
    await nextTurn();
    return new Promise((resolve, reject) =>
      this.#observer.afterAll(() => {
        (async () => {
          const situation = this.#readSituation();
          return situation && act(situation);
        })().then(resolve, reject);
      }),
    );
  }
}

function leftInPromptError(): IterateError {
  const message =
    'The text was pasted, but Enter was not pressed, since a dialog or a person had the keyboard';
  return new IterateError('NOT_SAFE_TO_TYPE', message, { hint: 'Look at its terminal.' });
}
