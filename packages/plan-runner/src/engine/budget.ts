/** Shares out what is left under a cost cap, so that calls under way at once cannot each spend it all. */
export class Budget {
  readonly #capUsd: number | undefined;
  readonly #slots: number;
  readonly #handedOut: number[] = [];

  /** `slots` is the most calls that can be under way at once. */
  constructor(capUsd: number | undefined, slots: number) {
    this.#capUsd = capUsd;
    this.#slots = slots;
  }

  /** Runs a call with its share, which is undefined when there is no cap. */
  async spend<Result>(
    spentUsd: number,
    call: (shareUsd: number | undefined) => Promise<Result>,
  ): Promise<Result> {
    if (this.#capUsd === undefined) return call(undefined);
    const free = this.#handedOut.reduce((left, share) => left - share, this.#capUsd - spentUsd);
    const share = Number((free / Math.max(1, this.#slots - this.#handedOut.length)).toFixed(8));
    this.#handedOut.push(share);
    try {
      return await call(share);
    } finally {
      this.#handedOut.splice(this.#handedOut.indexOf(share), 1);
    }
  }
}
