import type { AgentResult, Spending } from '@ci/agent';
import type { Step } from '@ci/schema/internal';
import { countedUsd } from '@ci/status/internal';
import type { PaidCall } from '../model/attempt.js';
import { stateOf } from '../model/event-log.js';
import type { Job } from '../model/job.js';
import type { TimeAccount } from '../model/time-account.js';
import type { Committed, Upstream } from '../model/upstream.js';
import { AgentHealth } from './agent-health.js';
import { Budget } from './budget.js';
import type { Recorder } from './recorder.js';

/**
 * An open call's cost is recorded again only once it has grown by this factor, so that the journal
 * stays short.
 */
const GROWTH_TO_RECORD = 1.05;

interface Parts {
  job: Pick<Job, 'settings'>;
  recorder: Pick<Recorder, 'state' | 'record' | 'recordIfPossible'>;
  time: TimeAccount;
  upstream?: Pick<Upstream, 'charge' | 'settle'>;
}

/** Every call of an agent goes through here, to get its share of the cost cap and to have its cost recorded. */
export class Calls {
  readonly health = new AgentHealth();
  readonly #parts: Parts;
  readonly #budget: Budget;
  readonly #slots: () => number;
  /**
   * By step id, the unspent shares of the calls that an earlier start began and that workers are
   * still running.
   */
  readonly #reserved = new Map<string, number>();

  /** The shares of the calls that are under way, by step id. */
  readonly #held = new Map<string, number>();
  /** What the calls that have ended count for against the cost cap. */
  #spentUsd: number;

  /** `slots` says how many calls could be under way at once. */
  constructor(parts: Parts, slots: () => number) {
    const { maxCostUsd } = parts.job.settings;
    this.#parts = parts;
    this.#budget = new Budget(maxCostUsd && maxCostUsd - countedUsd(parts.recorder.state));
    this.#slots = slots;
    this.#spentUsd = countedUsd(parts.recorder.state);
    for (const { id, job, openCall: { shareUsd, costUsd = 0 } = {} } of parts.recorder.state.steps)
      if (job && shareUsd) this.#reserved.set(id, this.#budget.reserve(shareUsd - costUsd));
  }

  /** For how many steps the cost cap still has a call. */
  get affordable(): number {
    return this.#budget.affordable;
  }

  async make(step: Step, call: PaidCall): Promise<AgentResult> {
    const { recorder, time, upstream } = this.#parts;
    const isBegun = stateOf(recorder.state, step).work !== undefined;
    const reservedUsd = this.#reserved.get(step.id);
    this.#reserved.delete(step.id);
    const request = { slots: this.#slots, isBegun, reservedUsd };
    const result = await this.#budget.spend(request, async (shareUsd) => {
      this.#held.set(step.id, shareUsd ?? 0);
      if (upstream) await this.#chargeAhead(step, upstream);
      if (shareUsd && reservedUsd === undefined)
        recorder.record({ type: 'call.counted', step: step.id, shareUsd });
      const onSpending = (spending: Spending): void => this.#note(step, spending);
      return time.during('agents', () => call({ shareUsd, onSpending }));
    });
    this.#spentUsd += result.costUsd ?? this.#held.get(step.id) ?? 0;
    this.#held.delete(step.id);
    void upstream?.settle(this.#committed);
    const hasWorked = result.ending.kind === 'finished' || Boolean(result.costUsd);
    this.health.noteResult(step.id, hasWorked);
    return result;
  }

  get #committed(): Committed {
    const shares = [...this.#held.values(), ...this.#reserved.values()];
    return { usd: this.#spentUsd, heldUsd: shares.reduce((sum, it) => sum + it, 0) };
  }

  async #chargeAhead(step: Step, upstream: Pick<Upstream, 'charge'>): Promise<void> {
    await upstream.charge(this.#committed).catch((error: unknown) => {
      this.#held.delete(step.id);
      throw error;
    });
  }

  #note(step: Step, { costUsd, usage }: Spending): void {
    const { recorder } = this.#parts;
    const recordedUsd = stateOf(recorder.state, step).openCall?.costUsd ?? 0;
    this.health.noteResult(step.id, true);
    if (costUsd !== null && costUsd > recordedUsd * GROWTH_TO_RECORD)
      recorder.recordIfPossible({ type: 'call.counted', step: step.id, costUsd, usage });
  }
}
