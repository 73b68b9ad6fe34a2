import { type Agent, type AgentResult } from '@ci/agent';
import { ABILITIES, type Abilities, type Client, createClient } from '@ci/agent/internal';
import { type Config, labelOfAgent } from '@ci/schema';
import { defineAgents } from '@ci/schema/internal';
import { isOut } from '../engine/hand-over.js';
import type { Host, Settings } from '../model/job.js';
import type { AgentRef, StepPolicy } from '../model/step.js';
import { withoutOwnSecrets } from '../model/upstream.js';
import { resolveAgents } from '../sources/agents/resolve-agents.js';
import type { StartRequest } from '../sources/resolve-start.js';
import { withSafeguards } from './custom-agent.js';

type Member = Agent & Partial<Client> & { abilities: Abilities };

/** The agents that a start may call. */
export interface Lineup {
  workers: AgentRef[];
  reviewers: AgentRef[];
}

/** Makes the agents of one start, each once. */
export class Roster {
  readonly #request: Pick<StartRequest, 'project' | 'agent'> & Pick<Host, 'env'>;
  readonly #config: Config;
  readonly #members = new Map<string, Member>();

  constructor(
    request: Pick<StartRequest, 'project' | 'agent'> & Pick<Host, 'env'>,
    config: Config,
  ) {
    this.#request = request;
    this.#config = config;
  }

  /** @throws IterateError if its program is not there. */
  readonly agentOf = (agent: AgentRef): Member => {
    const key = JSON.stringify([agent.name, agent.type, agent.command]);
    const member = this.#members.get(key) ?? this.#create(agent);
    this.#members.set(key, member);
    return member;
  };

  /**
   * Finds out now what would otherwise be found in the night.
   * @throws IterateError if one of the agents is missing, cannot start, or cannot be held to the cost cap.
   */
  async checkReady(
    { workers, reviewers }: Lineup,
    { sandbox, skipPermissions, maxCostUsd }: Partial<Settings> = {},
  ): Promise<void> {
    const all = [...workers, ...reviewers];
    const reviewing = new Set(reviewers.map(this.agentOf));
    const working = new Set(workers.map(this.agentOf));
    const toPrice = new Map(maxCostUsd ? all.map((it) => [labelOfAgent(it), it]) : []);
    await Promise.all([
      ...[...new Set([...working, ...reviewing])].map(async (member) =>
        member.checkReady?.({
          sandbox: sandbox !== undefined && working.has(member),
          ...(skipPermissions && !sandbox && !reviewing.has(member) && { isUnconfined: true }),
        }),
      ),
      ...[...toPrice.values()].map(async (it) => this.agentOf(it).checkPriced?.(it.model)),
    ]);
  }

  /** Makes one call that a person waits for. If an agent is out, the next is asked. */
  async ask(
    [agent = { name: '' }, ...others]: AgentRef[],
    call: (agent: Agent, model: string | undefined) => Promise<AgentResult>,
  ): Promise<AgentResult> {
    const result = await call(this.agentOf(agent), agent.model);
    if (others.length === 0 || !isOut(result.ending)) return result;
    const next = await this.ask(others, call);
    return { ...next, costUsd: (result.costUsd ?? 0) + (next.costUsd ?? 0) };
  }

  #create({ name, type, command }: AgentRef): Member {
    const { project, agent: custom, env } = this.#request;
    // A program's own agent is given the same requests as Claude Code.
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
  const member = new Roster(request, config).agentOf(agent);
  const description = (await member.describe?.()) ?? name;
  // Claude Code's version is judged by the caller, since its uses need different ones.
  if (agent.type !== 'claude') await member.checkReady?.();
  if (config.maxCost) await member.checkPriced?.(agent.model);
  return description;
}

/** Who may be called for these steps. */
export function lineupOf(
  steps: {
    policy: Pick<StepPolicy, 'agents' | 'verify' | 'reviewsConcerns'>;
    isCommand?: boolean;
  }[],
): Lineup {
  const policies = [
    ...new Set(steps.flatMap(({ policy, isCommand }) => (isCommand ? [] : policy))),
  ];
  return {
    workers: policies.flatMap(({ agents }) => [...agents.work, ...agents.escalate]),
    reviewers: policies.flatMap((it) => (it.verify || it.reviewsConcerns ? it.agents.review : [])),
  };
}

/** `sudo` and package managers put the command line into a variable. */
function withoutHiddenChecks(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(env).filter(([, it]) => !it?.includes('--hidden-check')),
  );
}
