import { type Batch, type Move, nextMove, type Queue, type QueueMember } from './next-move.js';

/** Does the merging, checking and committing that the queue asks for. */
export interface Lander<Member, Built> {
  /**
   * Merges a group onto the stack, or onto the branch if the stack is empty, and begins to prove
   * it. A member that conflicts with the branch is sent back, or held back. A member that conflicts only
   * with unlanded work is deferred.
   */
  build(
    group: { members: Member[]; halfOf?: Built },
    stack: Built[],
  ): Promise<{ batch?: Built; deferred: Member[] }>;
  /** Lands batches that follow one another, with one move of the branch. */
  land(batches: Built[]): Promise<void>;
  /** Sends the one member of a failed batch back to its agent. */
  reject(batch: Built): Promise<void>;
  /** Takes an unchecked member out of the queue, to be checked by itself. */
  recall(member: Member): void;
  hasRoom(): boolean;
  /** Ends a member's wait without landing it, because the run has stopped or the queue has hit an error. */
  abandon(member: Member, error?: unknown): void;
}

export interface ProvingBatch<Member> extends Batch<Member> {
  /** Settles once `status` is final, or the proof was cut short. */
  proof: Promise<void>;
  cancel(): void;
}

/**
 * Carries out the moves of {@link nextMove}, one at a time. Proofs run concurrently, and do not
 * block the moves.
 */
export class LandingQueue<Member extends QueueMember, Built extends ProvingBatch<Member>> {
  readonly #lander: Lander<Member, Built>;
  readonly #signal: AbortSignal;
  #queue: Queue<Member, Built> = { stack: [], again: [], arrivals: [], deferred: [] };
  /** The members that have been submitted and have no answer yet. */
  readonly #members = new Set<Member>();
  #moves: Promise<void> = Promise.resolve();

  constructor(lander: Lander<Member, Built>, signal: AbortSignal) {
    this.#lander = lander;
    this.#signal = signal;
  }

  get size(): number {
    return this.#members.size;
  }

  /** `answered` settles when the lander has given the member its answer. */
  submit(member: Member, answered: Promise<unknown>): void {
    this.#members.add(member);
    const forget = (): boolean => this.#members.delete(member);
    void answered.then(forget, forget);
    this.resume(member);
  }

  /** Takes up a member that the lander has held back. */
  resume(member: Member): void {
    if (!this.#members.has(member)) return;
    this.#queue.arrivals.push(member);
    this.#advance();
  }

  #advance(): void {
    this.#moves = this.#moves.then(() => this.#makeMoves()).catch((error) => this.#giveUp(error));
  }

  async #makeMoves(): Promise<void> {
    while (!this.#signal.aborted) {
      const next = nextMove(this.#queue, this.#lander.hasRoom());
      if (!next) return;
      this.#queue = next.queue;
      await this.#make(next.move);
    }
    this.#giveUp();
  }

  /** `landing` are the batches that have passed just before this move, and are to land with it. */
  async #make(move: Move<Member, Built>, landing: Built[] = []): Promise<void> {
    if (move.kind !== 'prove') {
      for (const batch of move.dropped) batch.cancel();
      for (const member of move.recalled) this.#lander.recall(member);
      if (move.kind === 'reject') await this.#lander.reject(move.batch);
      if (move.kind !== 'land') return;
      const next = nextMove(this.#queue, false);
      if (next?.move.kind !== 'land') return this.#lander.land([...landing, move.batch]);
      this.#queue = next.queue;
      return this.#make(next.move, [...landing, move.batch]);
    }
    const { batch, deferred } = await this.#lander.build(move, this.#queue.stack);
    this.#queue.deferred.push(...deferred);
    if (!batch) return;
    this.#queue.stack.push(batch);
    batch.proof.then(
      () => this.#advance(),
      (error: unknown) => {
        this.#moves = this.#moves.then(() => this.#giveUp(error));
      },
    );
  }

  #giveUp(error?: unknown): void {
    for (const batch of this.#queue.stack) batch.cancel();
    this.#queue = { stack: [], again: [], arrivals: [], deferred: [] };
    for (const member of this.#members) this.#lander.abandon(member, error);
  }
}
