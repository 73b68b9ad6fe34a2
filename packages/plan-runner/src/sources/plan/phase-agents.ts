import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Phase } from '@ci/backlog';
import { clip } from '@ci/schema';
import { type Agents, agentListSchema, defineAgents, parseAgentList } from '@ci/schema/internal';
import type { Project } from '@ci/workspace';
import { type AgentSources, resolveAgents } from '../agents/resolve-agents.js';

/**
 * Claude Code's built-in subagents. Plans that were written for Claude Code name a subagent in the
 * same `Agent:` line.
 */
const SUBAGENTS = ['general-purpose', 'explore', 'plan'];

/**
 * The agents of a phase that has an `Agent:` line, or a warning if that line names no agent.
 * @throws IterateError if the line names an agent that is not defined.
 */
export function readPhaseAgents(
  { agent, label }: Phase,
  { project, file, sources }: { project: Project; file?: string; sources: AgentSources },
): { agents?: Agents; warning?: string } {
  if (!agent) return {};
  const origin = `${label} (${file}:${agent.line + 1})`;
  const value = agent.value.replace(/^claude code$/i, 'claude');
  if (!agentListSchema.safeParse(value).success)
    return {
      warning: `${origin}: "${clip(value, 60)}" is not an agent's name, so the run's own agent does that phase.`,
    };

  const defined = [...defineAgents(sources.config).keys()];
  const agents = parseAgentList(value).map(({ name, model }) => ({
    name: defined.includes(name) ? name : (defined.find((it) => it === name.toLowerCase()) ?? name),
    model,
  }));
  const isSubagent = ({ name }: { name: string }): boolean =>
    !defined.includes(name) &&
    (SUBAGENTS.includes(name.toLowerCase()) ||
      [project.root, project.home].some((it) =>
        existsSync(join(it, '.claude/agents', `${name}.md`)),
      ));
  return agents.every(isSubagent) ? {} : { agents: resolveAgents(sources, { agents, origin }) };
}
