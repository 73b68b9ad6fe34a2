import * as z from 'zod/mini';

import { section } from './fields.js';

const AGENT_TYPES = ['claude', 'codex', 'opencode', 'acp'] as const;

/** Which adapter drives an agent's program. */
export type AgentType = (typeof AGENT_TYPES)[number];

const NAME = String.raw`[A-Za-z][\w-]*`;
const CHOICE = String.raw` *${NAME}(?::[^\s,]+)? *`;

const text = z.string().check(z.regex(/\S/, 'must not be empty'));

export const effortSchema = z
  .string()
  .check(
    z.regex(/^([\w-]+(, *[\w-]+)?)?$/, 'expected a level such as high, or two such as low,high'),
  );

export const agentSchema = section({
  type: z.enum(AGENT_TYPES),
  command: text,
  args: z.array(z.string()),
  env: z.record(z.string(), z.string()),
  model: text,
  effort: effortSchema,
});

export const agentsSchema = z.record(
  z.string().check(z.regex(new RegExp(`^${NAME}$`))),
  agentSchema,
  {
    error: (issue) =>
      issue.code === 'invalid_key' ? 'expected a name of letters, digits, - and _' : undefined,
  },
);

const CHOICES_HELP = 'expected agents such as codex,claude or claude:opus';
const choices = z.string().check(z.regex(new RegExp(`^${CHOICE}(?:,${CHOICE})*$`), CHOICES_HELP));

/** Agents in order of preference: `A,B`, or a list. A name may be `NAME:MODEL`. */
export const agentListSchema = z.union(
  [choices, z.array(choices).check(z.minLength(1))],
  CHOICES_HELP,
);

export const agentsOrNone = z.union([choices, z.array(choices)], CHOICES_HELP);

/** An agent that the user has named, with its model if one was given. */
export interface AgentChoice {
  name: string;
  model?: string;
}

/** An agent as the config and the built-in defaults describe it. */
export interface AgentDefinition extends z.infer<typeof agentSchema> {
  command: string;
  args: string[];
}

/** The keys of the config that define agents. */
interface AgentsConfig {
  claude: { command: string; args: string[] };
  agents?: z.infer<typeof agentsSchema>;
}

const BUILT_IN: Record<string, AgentDefinition> = {
  codex: { type: 'codex', command: 'codex', args: [] },
  opencode: { type: 'opencode', command: 'opencode', args: [] },
  gemini: { type: 'acp', command: 'gemini', args: ['--acp'] },
};

/**
 * Returns every agent, by name. A user's own agent runs the program of the built-in agent of its
 * type, unless it names another.
 */
export function defineAgents({ claude, agents = {} }: AgentsConfig): Map<string, AgentDefinition> {
  const builtIn = Object.entries({ claude: { type: 'claude' as const, ...claude }, ...BUILT_IN });
  const defined = new Map<string, AgentDefinition>(builtIn);
  for (const name of new Set([...defined.keys(), ...Object.keys(agents)])) {
    const given = agents[name];
    const { command = '', args = [] } = defined.get(given?.type ?? '') ?? {};
    defined.set(name, { ...(defined.get(name) ?? { command, args }), ...given });
  }
  return defined;
}

/** The definition of Claude Code, for the commands that support no other agent. */
export function claudeOf({ claude, agents }: AgentsConfig): AgentDefinition {
  return { ...claude, ...agents?.claude };
}

export function parseAgentList(list: z.infer<typeof agentListSchema> = []): AgentChoice[] {
  return [list]
    .flat()
    .flatMap((it) => it.split(','))
    .map((it) => {
      const [, name = '', model] = /^([^:]*)(?::(.*))?/s.exec(it.trim()) ?? [];
      return { name, model };
    });
}

/** Formats an agent as `codex`, or with its model as `codex:gpt-5`. */
export function labelOfAgent({ name, model }: AgentChoice): string {
  return model ? `${name}:${model}` : name;
}

/** The one or two levels in a setting of `effort`. */
export function effortsIn(effort = ''): string[] {
  return effort.match(/[\w-]+/g) ?? [];
}
