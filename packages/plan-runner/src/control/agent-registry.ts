import type { Agent, AgentRequest, AgentResult } from '@ci/agent';
import {
  ABILITIES,
  type Abilities,
  type Client,
  createClient,
  refuseUnknownEffort,
} from '@ci/agent/internal';
import { type Config, labelOfAgent } from '@ci/schema';
import { type AgentRef, defineAgents, effortsIn, type StepPolicy } from '@ci/schema/internal';
import { isUnavailable } from '../engine/failover.js';
import type { Host } from '../model/host.js';
import { withoutOwnSecrets } from '../model/own-secrets.js';
import type { Settings } from '../model/settings.js';
import { resolveAgents } from '../sources/agents/resolve-agents.js';
import type { StartRequest } from '../sources/resolve-start.js';
import { withSafeguards } from './custom-agent.js';

type RegisteredAgent = Agent & Partial<Client> & { abilities: Abilities };

/** The agents that a start may call. */
export interface NeededAgents {
  workAgents: AgentRef[];
  reviewers: AgentRef[];
}

/** Creates the agents of one start on demand, and reuses them. */
export class AgentRegistry {
  readonly #request: Pick<StartRequest, 'project' | 'agent'> & Pick<Host, 'env'>;
  readonly #config: Config;
  readonly #agents = new Map<string, RegisteredAgent>();

  constructor(
    request: Pick<StartRequest, 'project' | 'agent'> & Pick<Host, 'env'>,
    config: Config,
  ) {
    this.#request = request;
    this.#config = config;
  }

  /** @throws IterateError if the agent's program cannot be found. */
  readonly agentOf = (agent: AgentRef): RegisteredAgent => {
    const key = JSON.stringify([agent.name, agent.type, agent.command]);
    const registered = this.#agents.get(key) ?? this.#create(agent);
    this.#agents.set(key, registered);
    return registered;
  };

  /**
   * Checks the agents up front, so that a problem does not first show hours into an unattended run.
   * @throws IterateError if one of the agents is missing, cannot start, or cannot be held to the
   * cost cap.
   */
  async checkReady(
    { workAgents, reviewers }: NeededAgents,
    { sandbox, skipPermissions, maxCostUsd }: Partial<Settings> = {},
  ): Promise<void> {
    const all = [...workAgents, ...reviewers];
    const reviewing = new Set(reviewers.map(this.agentOf));
    const working = new Set(workAgents.map(this.agentOf));
    const toPrice = new Map(maxCostUsd ? all.map((it) => [labelOfAgent(it), it]) : []);
    const efforts = new Map(
      all.flatMap((it) =>
        effortsIn(it.effort).map((level) => [`${labelOfAgent(it)} ${level}`, [it, level]] as const),
      ),
    );
    await Promise.all([
      ...[...new Set([...working, ...reviewing])].map(async (registered) =>
        registered.checkReady?.({
          sandbox: sandbox !== undefined && working.has(registered),
          ...(skipPermissions && !sandbox && !reviewing.has(registered) && { isUnconfined: true }),
        }),
      ),
      ...[...efforts.values()].map(async ([it, effort]) => {
        const agent = this.agentOf(it);
        return agent.checkEffort
          ? agent.checkEffort(effort, it.model)
          : refuseUnknownEffort(it.name, effort, []);
      }),
      ...[...toPrice.values()].map(async (it) => this.agentOf(it).checkPriced?.(it.model)),
    ]);
  }

  /**
   * Makes one call that a person is waiting for. If an agent is unavailable, the next one in the
   * list is asked.
   */
  async ask(
    [agent = { name: '' }, ...others]: AgentRef[],
    call: (
      agent: RegisteredAgent,
      choice: Pick<AgentRequest, 'model' | 'effort'>,
    ) => Promise<AgentResult>,
  ): Promise<AgentResult> {
    const result = await call(this.agentOf(agent), {
      model: agent.model,
      effort: effortsIn(agent.effort)[0],
    });
    if (others.length === 0 || !isUnavailable(result.ending)) return result;
    const next = await this.ask(others, call);
    return { ...next, costUsd: (result.costUsd ?? 0) + (next.costUsd ?? 0) };
  }

  #create({ name, type, command }: AgentRef): RegisteredAgent {
    const { project, agent: custom, env } = this.#request;
    // A custom agent gets the same requests as Claude Code.
    if (!type && custom) return { ...withSafeguards(custom), abilities: ABILITIES.claude };
    const defined = defineAgents(this.#config).get(name);
    const client = createClient(type ?? 'claude', {
      name,
      command: command ?? defined?.command ?? name,
      args: defined?.args ?? [],
      cwd: project.root,
      env: { ...withoutHiddenChecks(withoutOwnSecrets(env)), ...defined?.env },
    });
    return { ...client, abilities: ABILITIES[type ?? 'claude'] };
  }
}

/**
 * An agent's version and path, for people.
 * @throws IterateError if a run with it would be refused.
 */
export async function describeAgent(
  name: string,
  request: Pick<StartRequest, 'project'> & Pick<Host, 'env'>,
): Promise<string> {
  const { config } = request.project;
  const sources = {
    config: { ...config, agent: name, reviewer: undefined, escalate: undefined },
    options: {},
    hasCustom: false,
  };
  const [agent = { name }] = resolveAgents(sources).work;
  const registered = new AgentRegistry(request, config).agentOf(agent);
  const description = (await registered.describe?.()) ?? name;
  // The caller checks Claude Code's version, since different features need different versions.
  if (agent.type !== 'claude') await registered.checkReady?.();
  if (config.maxCost) await registered.checkPriced?.(agent.model);
  return description;
}

/** The agents that may be called for these steps. */
export function agentsNeededBy(
  steps: {
    policy: Pick<StepPolicy, 'agents' | 'verify' | 'reviewsDoubts'>;
    isCommand?: boolean;
    measure?: unknown;
  }[],
): NeededAgents {
  const policies = steps.flatMap(({ policy, isCommand, measure }) =>
    isCommand ? [] : { ...policy, verify: policy.verify || measure !== undefined },
  );
  return {
    workAgents: policies.flatMap(({ agents }) => [...agents.work, ...agents.escalate]),
    reviewers: policies.flatMap((it) => (it.verify || it.reviewsDoubts ? it.agents.review : [])),
  };
}

/**
 * Drops variables that would reveal a hidden check: `sudo` and package managers copy the command
 * line into one.
 */
function withoutHiddenChecks(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(env).filter(([, it]) => !it?.includes('--hidden-check')),
  );
}
