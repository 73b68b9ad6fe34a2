import { type Config, IterateError } from '@ci/schema';
import { parseAgentList } from '@ci/schema/internal';
import type { Project } from '@ci/workspace';
import { Roster } from '../control/roster.js';
import type { AttemptSpec } from '../model/attempt.js';
import type { AgentRef } from '../model/step.js';
import { resolveAgents } from '../sources/agents/resolve-agents.js';
import { refuseIfNoSandbox } from '../sources/agents/vet-agents.js';

/** The agents that a worker lends, as its own config defines them. */
export class WorkerAgents {
  readonly agentOf: Roster['agentOf'];
  readonly #roster: Roster;
  readonly #lent: AgentRef[];
  readonly #vetted = new Set<string>();

  /** By default it lends those that its config names. */
  constructor(request: { project: Project; env: NodeJS.ProcessEnv; agents?: string[] }) {
    const { config } = request.project;
    const agent = request.agents ?? namedIn(config);
    this.#lent = resolveAgents({ config, options: { agent }, hasCustom: false }).work;
    this.#roster = new Roster(request, config);
    this.agentOf = this.#roster.agentOf;
  }

  get names(): string[] {
    return [...new Set(this.#lent.map(({ name }) => name))];
  }

  /** @throws IterateError if one of them is missing, or cannot start. */
  checkReady(): Promise<void> {
    return this.#roster.checkReady({ workers: this.#lent, reviewers: [] });
  }

  /**
   * The worker's own agent of that name.
   * @throws IterateError if it cannot be held to the run's rules.
   */
  async vet(
    { name, model }: AgentRef,
    run: AttemptSpec['settings'] & { maxCostUsd?: number; isReview: boolean },
  ): Promise<AgentRef> {
    const own = this.#lent.find((it) => it.name === name);
    if (!own)
      throw new IterateError('UNKNOWN_AGENT', `The worker has no agent '${name}'`, {
        hint: `Start it with --agent ${name}.`,
      });
    const agent = { ...own, model: model ?? own.model };
    const { sandbox, skipPermissions, maxCostUsd, isReview } = run;
    const key = JSON.stringify([agent, sandbox, skipPermissions, Boolean(maxCostUsd), isReview]);
    if (this.#vetted.has(key)) return agent;
    if (sandbox && !isReview) refuseIfNoSandbox(agent);
    const lineup = { workers: isReview ? [] : [agent], reviewers: isReview ? [agent] : [] };
    await this.#roster.checkReady(lineup, { sandbox, skipPermissions, maxCostUsd });
    this.#vetted.add(key);
    return agent;
  }
}

function namedIn({ agent = 'claude', reviewer, escalate }: Config): string[] {
  const choices = [agent, reviewer, escalate].flatMap((it) => parseAgentList(it));
  return [...new Set(choices.map(({ name }) => name))];
}
