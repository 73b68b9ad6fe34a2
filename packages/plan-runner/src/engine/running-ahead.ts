import type { Step } from '@ci/schema/internal';
import { isSettled } from '@ci/status/internal';
import { type EventLog, stateOf } from '../model/event-log.js';
import type { Claimed, Foundation, Integrator } from '../model/integrator.js';
import type { Job } from '../model/job.js';
import { type AheadAccount, accountFor, type Venture } from './ahead-account.js';
import type { Calls } from './calls.js';
import type { Turn } from './schedule.js';

interface Parts {
  job: Pick<Job, 'settings'>;
  recorder: EventLog;
  integrator: Pick<Integrator, 'stacking' | 'works'>;
}

/**
 * Keeps track of the claims that may be built on, and of the steps that have been built on them. Nothing about such a
 * step is decided, and no reviewer is paid, until its dependencies have landed. If they have landed as they were
 * claimed, its proof stands. Otherwise its work is moved to the branch, and proven again.
 */
export class RunningAhead {
  /** The claims that may be built on, by step id. */
  readonly claims = new Map<string, Claimed>();
  readonly #parts: Parts;
  readonly #calls: Pick<Calls, 'affordable'>;
  /** The steps that have had a claim rejected. Nothing starts on them until they have landed. */
  readonly #rejected = new Set<string>();
  readonly #ventures = new Map<string, Venture & { claims: Claimed[] }>();

  constructor(parts: Parts, calls: Pick<Calls, 'affordable'>) {
    this.#parts = parts;
    this.#calls = calls;
  }

  get affordable(): number {
    return this.#calls.affordable;
  }

  get account(): AheadAccount | undefined {
    const { job, recorder } = this.#parts;
    return job.settings.ahead ? accountFor(this.#ventures, recorder.state.steps) : undefined;
  }

  /** A step that has work from an earlier start waits for its dependencies, to be merged with them once. */
  mayStart(step: Step): boolean {
    const { state } = this.#parts.recorder;
    return !state.worktrees[step.key] && !isSettled(stateOf(state, step));
  }

  /** What the step can start on while its dependencies are unproven. Undefined if it must wait for them. */
  async findFoundation(step: Step): Promise<Foundation | undefined> {
    const { recorder, integrator } = this.#parts;
    const beneath = new Map<string, Claimed | undefined>();
    const visit = ({ dependsOn }: Step): void => {
      for (const id of dependsOn) {
        if (beneath.has(id) || isSettled(stateOf(recorder.state, { id }))) continue;
        const claim = this.claims.get(id);
        if (claim) visit(claim.step);
        beneath.set(id, claim);
      }
    };
    visit(step);
    const claims = [...beneath.values()];
    if (!claims.every((it) => it !== undefined)) return undefined;
    const foundation = await integrator.stacking?.build(claims);
    if (foundation) this.#ventures.set(step.id, { claims });
    return foundation;
  }

  /** Call this if the step does not start on its foundation after all. */
  abandon({ id }: Step): void {
    this.#ventures.delete(id);
  }

  /** Lets other steps start while the step's claim is proven. */
  offer(step: Step, turn: Turn): void {
    const { recorder, integrator } = this.#parts;
    const { base = '', tree = '' } = integrator.works?.workOf(step) ?? {};
    const { attempts: attempt, startedAt = '' } = stateOf(recorder.state, step);
    const venture = this.#ventures.get(step.id);
    if (venture) venture.agent ??= { from: Date.parse(startedAt), to: Date.now() };
    if (!this.#rejected.has(step.id)) this.claims.set(step.id, { step, attempt, base, tree });
    turn.standBy();
  }

  /** Call this when a step has ended, however it did. */
  forget({ id }: Step): void {
    this.claims.delete(id);
  }

  /** Call this when a step needs another attempt, or has ended badly. */
  withdraw({ id }: Step): void {
    if (this.claims.delete(id)) this.#rejected.add(id);
  }

  standsOnRejected({ id }: Step): boolean {
    return this.#ventures.get(id)?.claims.some(({ step }) => this.#rejected.has(step.id)) ?? false;
  }

  /** Call this before a proof. Returns true if the proof would not count. */
  skipProof(step: Step): boolean {
    const venture = this.#ventures.get(step.id);
    const isAhead = this.#parts.recorder.state.worktrees[step.key]?.ahead;
    if (!venture || !isAhead || !this.standsOnRejected(step)) return false;
    venture.hasSkippedProof = true;
    return true;
  }

  /** Waits for the step's dependencies, and says what has become of the work that the step was built on. */
  async awaitFoundation(step: Step, turn: Turn): Promise<'sound' | 'changed' | 'lost'> {
    const { recorder } = this.#parts;
    const venture = this.#ventures.get(step.id);

    if (turn.isAhead() && !stateOf(recorder.state, step).queued)
      recorder.record({ type: 'step.queued', step: step.id, stage: 'waiting' });
    const hasLanded = await turn.awaitDependencies();
    if (hasLanded && !this.isOutdated(step)) return 'sound';
    const { attempts, work } = stateOf(recorder.state, step);
    if (venture && work) venture.fell ??= { attempts, costUsd: work.costUsd ?? 0 };
    return hasLanded ? 'changed' : 'lost';
  }

  /** Whether the step stands on work that has landed in another form, or that an earlier start had built it on. */
  isOutdated(step: Step): boolean {
    const { state } = this.#parts.recorder;
    if (!state.worktrees[step.key]?.ahead) return false;
    const { claims } = this.#ventures.get(step.id) ?? {};
    return (
      !claims ||
      this.standsOnRejected(step) ||
      claims.some(({ step: it, attempt }) => {
        const beneath = stateOf(state, it);
        return isSettled(beneath) && beneath.attempts !== attempt;
      })
    );
  }
}
