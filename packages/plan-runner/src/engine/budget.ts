import type { AgentResult } from '@ci/agent';

const NOTHING_LEFT: AgentResult = {
  ending: { kind: 'over-budget' },
  costUsd: 0,
  text: '',
  denials: [],
};

/** Shares out what is left under a cost cap, so that calls under way at once cannot each spend it all. */
export class Budget {
  readonly #calls = new Set<Promise<unknown>>();
  #freeUsd: number | undefined;

  constructor(leftUsd: number | undefined) {
    this.#freeUsd = leftUsd;
  }

  /** Runs a call with its share, which is undefined when there is no cap. `slots` is how many could be under way. */
  async spend(
    slots: number,
    call: (shareUsd: number | undefined) => Promise<AgentResult>,
  ): Promise<AgentResult> {
    if (this.#freeUsd === undefined) return call(undefined);
    const shareOf = (free = 0): number =>
      Number((free / Math.max(1, slots - this.#calls.size)).toFixed(8));
    while (shareOf(this.#freeUsd) <= 0) {
      if (this.#calls.size === 0) return NOTHING_LEFT;
      await Promise.race(this.#calls);
    }

    const share = shareOf(this.#freeUsd);
    this.#freeUsd -= share;
    const result = call(share);
    const settled = result
      .then(
        ({ costUsd }) => costUsd ?? 0,
        () => 0,
      )
      .then((spent) => {
        this.#freeUsd = (this.#freeUsd ?? 0) + share - spent;
        this.#calls.delete(settled);
      });
    this.#calls.add(settled);
    await settled;
    return result;
  }
}
