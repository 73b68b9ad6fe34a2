import { labelOfAgent } from '@ci/schema';
import { isSettled } from '@ci/status/internal';
import { type EventLog, stateOf } from '../model/event-log.js';
import type { Job } from '../model/job.js';
import type { AgentRef, Step } from '../model/step.js';
import {
  type Availability,
  type Choice,
  chooseAgent,
  findAvailable,
  workersOf,
} from './choose-agent.js';
import type { Turn } from './schedule.js';
import type { Steering } from './steering.js';

interface Parts {
  job: Pick<Job, 'settings' | 'steps'>;
  recorder: EventLog;
  steering: Steering;
  signal: AbortSignal;
}

/** Has steps wait for their own agents. A wait for one agent holds back no step that has another. */
export class AgentWaits {
  /** The steps that have let others have their turn while they wait. */
  readonly aside = new Set<Step>();
  readonly #parts: Parts;
  /** In place, steps share the files, so one that waits keeps its turn. */
  readonly #mayStepAside: boolean;

  constructor(parts: Parts) {
    const { steps, settings } = parts.job;
    const teams = steps.map((it) =>
      it.isCommand ? '' : it.policy.agents.work.map(labelOfAgent).join(),
    );
    this.#parts = parts;
    this.#mayStepAside = settings.isApart && new Set(teams).size > 1;
  }

  /** The agent that would work on the step now. */
  workerOf(step: Step): AgentRef {
    return chooseAgent(this.#workersOf(step), this.#availability()).agent;
  }

  /** Waits until the step has its turn, the run is not paused, and, if there is work to do, an agent is available. */
  async awaitWorker(step: Step, turn: Turn): Promise<void> {
    const { recorder, steering, signal } = this.#parts;
    for (;;) {
      await turn.reclaim();
      this.aside.delete(step);
      await steering.rest(0, signal);
      if (signal.aborted || step.isCommand || stateOf(recorder.state, step).stage) return;
      const choice = chooseAgent(this.#workersOf(step), this.#availability());
      if (choice.readyAt <= Date.now()) return;
      this.stepAside(step, turn);
      await this.#hold(step, choice);
    }
  }

  /** An attempt that is under way keeps its turn, and is not held by a pause. */
  async awaitReviewer(step: Step): Promise<AgentRef> {
    for (;;) {
      const choice = chooseAgent(step.policy.agents.review, this.#availability());
      if (this.#parts.signal.aborted || choice.readyAt <= Date.now()) return choice.agent;
      await this.#hold(step, choice);
    }
  }

  /** Lets steps that have other agents work while this one waits. */
  stepAside(step: Step, turn: Turn): void {
    if (!this.#mayStepAside) return;
    this.aside.add(step);
    turn.release();
  }

  /** Whether the step has ended because its agents are out, and another that is not done has one that is not. */
  hasOtherAgents(step: Step): boolean {
    const { job, recorder, signal } = this.#parts;
    const hasWorker = (it: Step): boolean =>
      findAvailable(this.#workersOf(it), this.#availability()) !== undefined;
    const isOpen = (it: Step): boolean => !it.isCommand && !isSettled(stateOf(recorder.state, it));
    return (
      !signal.aborted && !hasWorker(step) && job.steps.some((it) => isOpen(it) && hasWorker(it))
    );
  }

  #hold({ id }: Step, { agent, readyAt }: Choice): Promise<void> {
    const { recorder, steering, signal } = this.#parts;
    const until = new Date(readyAt).toISOString();
    recorder.record({ type: 'step.held', step: id, agent: labelOfAgent(agent), until });
    return steering.wait(readyAt, signal);
  }

  #workersOf(step: Step): AgentRef[] {
    return workersOf(step.policy.agents, stateOf(this.#parts.recorder.state, step));
  }

  #availability(): Availability {
    const { job, recorder } = this.#parts;
    const { unavailable } = recorder.state;
    return { unavailable, now: Date.now(), maxWaitMs: job.settings.maxWaitMs };
  }
}
