import { labelOfAgent } from '@ci/schema';
import type { AgentRef, Step } from '@ci/schema/internal';
import { isSettled } from '@ci/status/internal';
import { type EventLog, stateOf, stepsOf } from '../model/event-log.js';
import type { Job } from '../model/job.js';
import {
  type Availability,
  type Choice,
  chooseAgent,
  findAvailable,
  workAgentsOf,
} from './choose-agent.js';
import type { Turn } from './schedule.js';
import type { Steering } from './steering.js';

interface Parts {
  job: Pick<Job, 'settings' | 'steps'>;
  recorder: EventLog;
  steering: Steering;
  signal: AbortSignal;
}

/**
 * Makes each step wait until one of its agents is available, without holding back steps that use
 * other agents.
 */
export class AgentWaits {
  /** The steps that have given their turn to other steps while they wait. */
  readonly yielded = new Set<Step>();
  readonly #parts: Parts;
  /** In place, all steps share the same files, so a step that waits keeps its turn. */
  readonly #mayYieldTurn: boolean;

  constructor(parts: Parts) {
    const { steps, settings } = parts.job;
    const agentLists = steps.map((it) =>
      it.isCommand ? '' : it.policy.agents.work.map(labelOfAgent).join(),
    );
    this.#parts = parts;
    this.#mayYieldTurn = settings.isApart && new Set(agentLists).size > 1;
  }

  /** The agent that would work on the step now. */
  agentFor(step: Step): AgentRef {
    return chooseAgent(this.#workAgentsOf(step), this.#availability()).agent;
  }

  /** Waits until the step has its turn, the run is not paused, and, if there is work to do, an agent is available. */
  async awaitWorkAgent(step: Step, turn: Turn): Promise<void> {
    const { job, recorder, steering, signal } = this.#parts;
    for (;;) {
      // When steps run ahead, only agents take turns, and proofs do not.
      if (!job.settings.ahead || !stateOf(recorder.state, step).stage) await turn.reclaim();
      this.yielded.delete(step);
      await steering.waitAndObeyPause(0, signal);
      if (signal.aborted || step.isCommand || stateOf(recorder.state, step).stage) return;
      const choice = chooseAgent(this.#workAgentsOf(step), this.#availability());
      if (choice.readyAt <= Date.now()) return;
      this.yieldTurn(step, turn);
      await this.#hold(step, choice);
    }
  }

  /**
   * Waits until a reviewer is available. The attempt is under way, so it keeps its turn and ignores
   * a pause.
   */
  async awaitReviewer(step: Step): Promise<AgentRef> {
    for (;;) {
      const choice = chooseAgent(step.policy.agents.review, this.#availability());
      if (this.#parts.signal.aborted || choice.readyAt <= Date.now()) return choice.agent;
      await this.#hold(step, choice);
    }
  }

  /** Lets steps that have other agents work while this one waits. */
  yieldTurn(step: Step, turn: Turn): void {
    if (!this.#mayYieldTurn) return;
    this.yielded.add(step);
    turn.release();
  }

  /**
   * Whether all of this step's agents are unavailable, while another unfinished step still has an
   * available agent.
   */
  hasOtherAgents(step: Step): boolean {
    const { job, recorder, signal } = this.#parts;
    const hasAgent = (it: Step): boolean =>
      findAvailable(this.#workAgentsOf(it), this.#availability()) !== undefined;
    const isOpen = (it: Step): boolean => !it.isCommand && !isSettled(stateOf(recorder.state, it));
    return (
      !signal.aborted &&
      !hasAgent(step) &&
      stepsOf(job, recorder.state).some((it) => isOpen(it) && hasAgent(it))
    );
  }

  #hold({ id }: Step, { agent, readyAt }: Choice): Promise<void> {
    const { recorder, steering, signal } = this.#parts;
    const until = new Date(readyAt).toISOString();
    recorder.record({ type: 'step.held', step: id, agent: labelOfAgent(agent), until });
    return steering.wait(readyAt, signal);
  }

  #workAgentsOf(step: Step): AgentRef[] {
    return workAgentsOf(step.policy.agents, stateOf(this.#parts.recorder.state, step));
  }

  #availability(): Availability {
    const { job, recorder } = this.#parts;
    const { unavailable } = recorder.state;
    return { unavailable, now: Date.now(), maxWaitMs: job.settings.maxWaitMs };
  }
}
