import type { AgentContext, AgentRequest, AgentResult } from '@ci/agent';
import type { RunState, StepState } from '@ci/status/internal';
import type { Workspace } from '@ci/workspace';
import { Budget } from './budget.js';
import type { Job, Settings, Step } from './job.js';
import type { Recorder } from './recorder.js';
import type { PlacedStep, Site } from './site.js';
import type { Steering } from './steering.js';

interface Parts {
  job: Job;
  recorder: Recorder;
  site: Site;
  steering: Steering;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  mark: string;
}

/** One start of a job. Its state changes only by recording an event. */
export class Run {
  readonly job: Job;
  readonly workspace: Workspace;
  readonly settings: Settings;
  readonly recorder: Recorder;
  readonly site: Site;
  readonly steering: Steering;
  readonly env: NodeJS.ProcessEnv;
  readonly signal: AbortSignal;
  readonly mark: string;
  /** The steps that have been taken up, and have not ended. */
  readonly underWay = new Set<Step>();
  readonly #budget: Budget;

  constructor({ job, ...parts }: Parts) {
    const { maxCostUsd } = job.settings;
    this.job = job;
    this.workspace = job.workspace;
    this.settings = job.settings;
    this.recorder = parts.recorder;
    this.site = parts.site;
    this.steering = parts.steering;
    this.env = parts.env;
    this.signal = parts.signal;
    this.mark = parts.mark;
    this.#budget = new Budget(maxCostUsd && maxCostUsd - this.state.costUsd);
  }

  get state(): RunState {
    return this.recorder.state;
  }

  stateOf({ id }: Step): StepState {
    const state = this.state.steps.find((step) => step.id === id);
    if (!state) throw new Error(`The journal has no step '${id}'`);
    return state;
  }

  settingsOf(step: Step): Settings {
    return { ...this.settings, ...step.settings };
  }

  /** A step's own checks, and those of the steps whose work has been merged with its own. */
  checksOf(step: Step): string[] {
    const keys = this.state.worktrees[step.key]?.mergedWith ?? [];
    const others = this.job.steps.filter(({ key }) => keys.includes(key));
    const added = others.flatMap(({ checks }) => checks).filter((it) => !step.checks.includes(it));
    return [...step.checks, ...new Set(added)];
  }

  /** Aborts when the run is stopped, or the user restarts the step's attempt. */
  attemptSignal({ id }: Step): AbortSignal {
    return AbortSignal.any([this.signal, this.steering.restartSignal(id)]);
  }

  /** The variables that tell an agent or a check where it is. */
  variablesFor(step: Step, attempt: number): Record<string, string> {
    return {
      CLAUDE_ITERATE_WORKSPACE: this.workspace.path,
      CLAUDE_ITERATE_PROJECT: this.job.project.root,
      CLAUDE_ITERATE_STEP: step.id,
      CLAUDE_ITERATE_ATTEMPT: String(attempt),
      CLAUDE_ITERATE_STATUS_FILE: step.statusFile,
    };
  }

  /** Starts a fresh agent, within the run's limits, and passes on what it does. */
  async callAgent(
    step: PlacedStep,
    attempt: number,
    call: Pick<AgentRequest, 'prompt' | 'access' | 'answerSchema'>,
  ): Promise<AgentResult> {
    const { model, timeoutMs, idleTimeoutMs } = this.settingsOf(step);
    const env = this.variablesFor(step, attempt);
    const request = {
      ...call,
      cwd: step.root,
      wrapper: step.wrapper,
      env,
      model,
      timeoutMs,
      idleTimeoutMs,
      mark: this.mark,
    };
    const context: AgentContext = {
      signal: this.attemptSignal(step),
      onActivity: ({ kind, text }) => {
        if (kind === 'notice') this.recorder.notice(text);
        else this.recorder.activity(step.id, kind, text.replaceAll(`${step.root}/`, ''));
      },
    };
    this.recorder.logPrompt(call.prompt);
    return this.#budget.spend(
      [...this.underWay].filter((it) => !it.isCommand).length,
      (budgetUsd) => this.job.agentOf(step).run({ ...request, budgetUsd }, context),
    );
  }
}
