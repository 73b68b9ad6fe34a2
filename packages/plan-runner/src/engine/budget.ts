import type { AgentResult } from '@ci/agent';

export const NOTHING_LEFT: AgentResult = {
  ending: { kind: 'over-budget' },
  costUsd: 0,
  text: '',
  denials: [],
};

/** What a call is taken to need before any has shown what calls cost. */
const FIRST_NEED_USD = 1;
/** After that, it is taken to need this many times the dearest call so far. */
const MARGIN = 2;

/** A call that wants its share. */
interface Claimant {
  /** How many calls could be under way at once. */
  slots(): number;
  /** Whether its step has been paid for already. Such a call goes first, so that what is begun gets finished. */
  isFollowUp: boolean;
  /** What {@link Budget.reserve} has set aside for it. */
  reservedUsd?: number;
}

/**
 * Shares out what is left under a cost cap, so that calls under way at once cannot each spend it all.
 * A call waits for others to end, rather than start with too little to finish.
 */
export class Budget {
  readonly #waiting: (Claimant & { grant(shareUsd: number): void })[] = [];
  #freeUsd: number | undefined;
  #open = 0;
  #dearestUsd = 0;

  constructor(leftUsd: number | undefined) {
    this.#freeUsd = leftUsd;
  }

  /** Sets money aside for a call that is under way already, and gives how much of it there was. */
  reserve(wantedUsd: number): number {
    const reservedUsd = Math.max(0, Math.min(wantedUsd, this.#freeUsd ?? 0));
    if (this.#freeUsd !== undefined) this.#freeUsd -= reservedUsd;
    return reservedUsd;
  }

  /** Runs a call with its share, which is undefined when there is no cap. One that cannot be priced has spent all of it. */
  async spend(
    claimant: Claimant,
    call: (shareUsd: number | undefined) => Promise<AgentResult>,
  ): Promise<AgentResult> {
    if (this.#freeUsd === undefined) return call(undefined);
    const shareUsd = await new Promise<number>((grant) => {
      if (claimant.reservedUsd !== undefined) {
        this.#open += 1;
        return grant(claimant.reservedUsd);
      }
      this.#waiting.push({ ...claimant, grant });
      this.#waiting.sort((a, b) => Number(b.isFollowUp) - Number(a.isFollowUp));
      this.#grantShares();
    });

    let spentUsd = shareUsd;
    try {
      const result = shareUsd > 0 ? await call(shareUsd) : NOTHING_LEFT;
      spentUsd = result.costUsd ?? shareUsd;
      return result;
    } finally {
      this.#freeUsd += shareUsd - spentUsd;
      this.#dearestUsd = Math.max(this.#dearestUsd, spentUsd);
      this.#open -= 1;
      this.#grantShares();
    }
  }

  #grantShares(): void {
    const needUsd = MARGIN * this.#dearestUsd || FIRST_NEED_USD;
    for (let [next] = this.#waiting; next; [next] = this.#waiting) {
      const freeUsd = Math.max(this.#freeUsd ?? 0, 0);
      const affordable = Math.floor(freeUsd / needUsd);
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
