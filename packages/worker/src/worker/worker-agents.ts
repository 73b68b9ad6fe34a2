import {
  AgentRegistry,
  type AttemptSpec,
  refuseIfNoSandbox,
  resolveAgents,
} from '@ci/plan-runner/internal';
import { type Config, IterateError } from '@ci/schema';
import { type AgentRef, parseAgentList } from '@ci/schema/internal';
import type { Project } from '@ci/workspace';

/** The agents that a worker offers, as the worker's own config defines them. */
export class WorkerAgents {
  readonly agentOf: AgentRegistry['agentOf'];
  readonly #registry: AgentRegistry;
  readonly #offered: AgentRef[];
  readonly #vetted = new Set<string>();

  /** By default the worker offers the agents that its config names. */
  constructor(request: { project: Project; env: NodeJS.ProcessEnv; agents?: string[] }) {
    const { config } = request.project;
    const agent = request.agents ?? namedIn(config);
    this.#offered = resolveAgents({ config, options: { agent }, hasCustom: false }).work;
    this.#registry = new AgentRegistry(request, config);
    this.agentOf = this.#registry.agentOf;
  }

  get names(): string[] {
    return [...new Set(this.#offered.map(({ name }) => name))];
  }

  /** @throws IterateError if one of the agents is missing, or cannot start. */
  checkReady(): Promise<void> {
    return this.#registry.checkReady({ workAgents: this.#offered, reviewers: [] });
  }

  /**
   * Returns the worker's own agent of that name.
   * @throws IterateError if the worker lacks that agent, or the agent cannot be held to the run's
   * rules.
   */
  async vet(
    { name, model, effort }: AgentRef,
    run: AttemptSpec['settings'] & { maxCostUsd?: number; isReview: boolean },
  ): Promise<AgentRef> {
    const own = this.#offered.find((it) => it.name === name);
    if (!own)
      throw new IterateError('UNKNOWN_AGENT', `The worker has no agent '${name}'`, {
        hint: `Start it with --agent ${name}.`,
      });
    const agent = { ...own, model: model ?? own.model, effort: effort ?? own.effort };
    const { sandbox, skipPermissions, maxCostUsd, isReview } = run;
    const key = JSON.stringify([agent, sandbox, skipPermissions, Boolean(maxCostUsd), isReview]);
    if (this.#vetted.has(key)) return agent;
    if (sandbox && !isReview) refuseIfNoSandbox(agent);
    const neededAgents = {
      workAgents: isReview ? [] : [agent],
      reviewers: isReview ? [agent] : [],
    };
    await this.#registry.checkReady(neededAgents, { sandbox, skipPermissions, maxCostUsd });
    this.#vetted.add(key);
    return agent;
  }
}

function namedIn({ agent = 'claude', reviewer, escalate }: Config): string[] {
  const choices = [agent, reviewer, escalate].flatMap((it) => parseAgentList(it));
  return [...new Set(choices.map(({ name }) => name))];
}
