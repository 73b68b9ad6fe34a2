import { setImmediate as nextTurn } from 'node:timers/promises';
import { IterateError } from '@ci/schema';
import { hasAny } from './detect/conditions.js';
import type { Observer } from './detect/observer.js';
import type { Situation } from './policy/situation.js';
import type { Terminal } from './terminal.js';

/** Older clients need this long to take a paste for finished. */
const ENTER_DELAY_MS = 300;
const MOST_LOOKS = 10;

/** The only way that anything is typed. Before each write it takes in all that has happened, and looks again. */
export class Typist {
  /** When it last began to type. */
  at = 0;
  /** Whether its text is in the prompt, and awaits Enter. */
  isPasting = false;
  readonly #terminal: Terminal;
  readonly #observer: Observer;
  readonly #look: () => Situation | undefined;

  /** `look` gives undefined once supervision is over. */
  constructor(terminal: Terminal, observer: Observer, look: () => Situation | undefined) {
    this.#terminal = terminal;
    this.#observer = observer;
    this.#look = look;
  }

  /**
   * Types the text if the prompt is empty and it is still wanted, and says whether it did.
   * @throws IterateError if the text had to be left in the prompt.
   */
  async typeIf(text: string, isWanted: (situation: Situation) => boolean): Promise<boolean> {
    const { keyboard } = this.#terminal;
    const hasTyped = await this.#onFreshLook(async (situation) => {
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

  /** Enter would answer a dialog that has opened meanwhile, or send what a person has added. */
  async #pressEnterOnDraft(keyboard: NonNullable<Terminal['keyboard']>): Promise<void> {
    for (let looks = 0; looks < MOST_LOOKS; looks += 1) {
      await new Promise((resolve) => setTimeout(resolve, ENTER_DELAY_MS));
      const isStillEmpty = await this.#onFreshLook(async ({ detection }) => {
        const isUntouched = (this.#observer.at.key ?? 0) < this.at;
        if (detection.safeToType) return true;
        if (!isUntouched || !hasAny(detection.conditions, 'draft')) throw leftInPrompt();
        keyboard.pressEnter();
        return false;
      });
      if (!isStillEmpty) return;
    }
  }

  /** Calls `act` in the same instant as the look, so that nothing can come between them. */
  async #onFreshLook(
    act: (situation: Situation) => Promise<boolean>,
  ): Promise<boolean | undefined> {
    await this.#terminal.flush?.();
    await nextTurn();
    return new Promise((resolve, reject) =>
      this.#observer.afterAll(() => {
        (async () => {
          const situation = this.#look();
          return situation && act(situation);
        })().then(resolve, reject);
      }),
    );
  }
}

function leftInPrompt(): IterateError {
  const message =
    'The text was pasted, but Enter was not pressed, since a dialog or a person had the keyboard';
  return new IterateError('NOT_SAFE_TO_TYPE', message, { hint: 'Look at its terminal.' });
}
