import { type Agent, type AgentContext, type AgentRequest, type AgentResult } from '@ci/agent';
import type { Checkpoints } from '@ci/sandbox';
import type { RunState, StepState } from '@ci/status';
import type { Workspace } from '@ci/workspace';
import type { Guard } from '../terms/guard.js';
import { Budget } from './budget.js';
import type { Job, Settings, Step } from './job.js';
import type { Recorder } from './recorder.js';
import { STEPS_AT_ONCE } from './schedule.js';
import { type Steering } from './steering.js';

interface Parts {
  job: Job;
  recorder: Recorder;
  checkpoints: Checkpoints;
  guard: Guard;
  steering: Steering;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  mark: string;
}

/** One start of a job. Its state changes only by recording an event. */
export class Run {
  readonly root: string;
  readonly workspace: Workspace;
  readonly settings: Settings;
  readonly recorder: Recorder;
  readonly checkpoints: Checkpoints;
  readonly guard: Guard;
  readonly steering: Steering;
  readonly env: NodeJS.ProcessEnv;
  readonly signal: AbortSignal;
  readonly mark: string;
  readonly #agent: Agent;
  readonly #budget: Budget;

  constructor({ job, ...parts }: Parts) {
    this.root = job.project.root;
    this.workspace = job.workspace;
    this.settings = job.settings;
    this.#agent = job.agent;
    this.#budget = new Budget(job.settings.maxCostUsd, STEPS_AT_ONCE);
    this.recorder = parts.recorder;
    this.checkpoints = parts.checkpoints;
    this.guard = parts.guard;
    this.steering = parts.steering;
    this.env = parts.env;
    this.signal = parts.signal;
    this.mark = parts.mark;
  }

  get state(): RunState {
    return this.recorder.state;
  }

  stateOf({ id }: Step): StepState {
    const state = this.state.steps.find((step) => step.id === id);
    if (!state) throw new Error(`The journal has no step '${id}'`);
    return state;
  }

  /** Aborts when the run is stopped, or the user restarts the attempt. */
  attemptSignal(): AbortSignal {
    return AbortSignal.any([this.signal, this.steering.restartSignal()]);
  }

  /** The variables that tell an agent or a check where it is. */
  variablesFor(step: Step, attempt: number): Record<string, string> {
    return {
      CLAUDE_ITERATE_WORKSPACE: this.workspace.path,
      CLAUDE_ITERATE_STEP: step.id,
      CLAUDE_ITERATE_ATTEMPT: String(attempt),
      CLAUDE_ITERATE_STATUS_FILE: step.statusFile,
    };
  }

  /** Starts a fresh agent, within the run's limits, and passes on what it does. */
  async callAgent(
    step: Step,
    attempt: number,
    call: Pick<AgentRequest, 'prompt' | 'access' | 'answerSchema'>,
  ): Promise<AgentResult> {
    const { model, timeoutMs, idleTimeoutMs } = this.settings;
    const env = this.variablesFor(step, attempt);
    const request = {
      ...call,
      cwd: this.root,
      env,
      model,
      timeoutMs,
      idleTimeoutMs,
      mark: this.mark,
    };
    const context: AgentContext = {
      signal: this.attemptSignal(),
      onActivity: ({ kind, text }) => {
        if (kind === 'notice') this.recorder.notice(text);
        else this.recorder.activity(step.id, kind, text.replaceAll(`${this.root}/`, ''));
      },
    };
    this.recorder.logPrompt(call.prompt);
    return this.#budget.spend(this.state.costUsd, (budgetUsd) =>
      this.#agent.run({ ...request, budgetUsd }, context),
    );
  }
}
