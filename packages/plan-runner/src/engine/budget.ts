import type { AgentResult } from '@ci/agent';

export const NOTHING_LEFT: AgentResult = {
  ending: { kind: 'over-budget' },
  costUsd: 0,
  text: '',
  denials: [],
};

/** The assumed cost of a call, until the first call has ended. */
const FIRST_NEED_USD = 1;
/** After the first call, a call is assumed to cost this many times as much as the costliest so far. */
const MARGIN = 2;

/** A call's request for a share of the cost cap. */
interface ShareRequest {
  /** How many calls could be under way at once. */
  slots(): number;
  /**
   * Whether money has been spent on the call's step already. Such a call goes first, so that begun
   * work gets finished.
   */
  isBegun: boolean;
  /** What {@link Budget.reserve} has set aside for the call. */
  reservedUsd?: number;
}

/**
 * Divides what is left under a cost cap, so that concurrent calls cannot each spend all of it. A
 * call waits for others to end, rather than start with too little to finish.
 */
export class Budget {
  readonly #waiting: (ShareRequest & { grant(shareUsd: number): void })[] = [];
  #freeUsd: number | undefined;
  #open = 0;
  #costliestUsd = 0;

  constructor(leftUsd: number | undefined) {
    this.#freeUsd = leftUsd;
  }

  /** How many calls the cap has room for, with those that are under way. */
  get affordable(): number {
    if (this.#freeUsd === undefined) return Number.POSITIVE_INFINITY;
    return this.#open + Math.floor(Math.max(this.#freeUsd, 0) / this.#needUsd);
  }

  get #needUsd(): number {
    return MARGIN * this.#costliestUsd || FIRST_NEED_USD;
  }

  /**
   * Sets money aside for a call that is already under way. Returns the amount, which may be less
   * than was wanted.
   */
  reserve(wantedUsd: number): number {
    const reservedUsd = Math.max(0, Math.min(wantedUsd, this.#freeUsd ?? 0));
    if (this.#freeUsd !== undefined) this.#freeUsd -= reservedUsd;
    return reservedUsd;
  }

  /**
   * Runs a call with its share, which is undefined when there is no cap. A call of unknown cost is
   * charged its whole share.
   */
  async spend(
    request: ShareRequest,
    call: (shareUsd: number | undefined) => Promise<AgentResult>,
  ): Promise<AgentResult> {
    if (this.#freeUsd === undefined) return call(undefined);
    const shareUsd = await new Promise<number>((grant) => {
      if (request.reservedUsd !== undefined) {
        this.#open += 1;
        return grant(request.reservedUsd);
      }
      this.#waiting.push({ ...request, grant });
      this.#waiting.sort((a, b) => Number(b.isBegun) - Number(a.isBegun));
      this.#grantShares();
    });

    let spentUsd = shareUsd;
    try {
      const result = shareUsd > 0 ? await call(shareUsd) : NOTHING_LEFT;
      spentUsd = result.costUsd ?? shareUsd;
      return result;
    } finally {
      this.#freeUsd += shareUsd - spentUsd;
      this.#costliestUsd = Math.max(this.#costliestUsd, spentUsd);
      this.#open -= 1;
      this.#grantShares();
    }
  }

  #grantShares(): void {
    for (let [next] = this.#waiting; next; [next] = this.#waiting) {
      const freeUsd = Math.max(this.#freeUsd ?? 0, 0);
      const affordable = this.affordable - this.#open;
      if (affordable === 0 && this.#open > 0) return;
      const shares = Math.max(1, Math.min(affordable, next.slots() - this.#open));
      const shareUsd = Number((freeUsd / shares).toFixed(8));
      this.#freeUsd = (this.#freeUsd ?? 0) - shareUsd;
      this.#open += 1;
      this.#waiting.shift();
      next.grant(shareUsd);
    }
  }
}
