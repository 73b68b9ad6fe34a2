import { type Config, IterateError, listSome, type RunOptions } from '@ci/schema';
import {
  type AgentChoice,
  type AgentRef,
  type Agents,
  defineAgents,
  parseAgentList,
} from '@ci/schema/internal';

/** The name that events give to a program's own agent. */
const CUSTOM = 'custom';

/** The config as its files have it, and the options that override it. */
export interface AgentSources {
  config: Config;
  options: RunOptions;
  /** Whether the program has brought an agent of its own. */
  hasCustom: boolean;
}

/** The agents and the model that a phase or a pipeline's step asks for itself. */
export interface StepAgentChoice {
  agents?: Pick<AgentRef, 'name' | 'model' | 'command'>[];
  model?: string;
  /** Where the step asks for them, for error messages. */
  origin: string;
}

/**
 * The agents that work, review and take over: for a run, or with `stepChoice` for one of its steps.
 * Pure.
 * A model that is given separately from an agent's name applies only to the first agent of the same
 * source, so that it never reaches another vendor's agent.
 * @throws IterateError if one of the agents is not defined.
 */
export function resolveAgents(
  { config, options, hasCustom }: AgentSources,
  stepChoice?: StepAgentChoice,
): Agents {
  const definitions = defineAgents(config);
  const configured = orClaude(parseAgentList(config.agent));
  const given = orClaude(parseAgentList(options.agent ?? config.agent));
  const firstOf = (list: AgentChoice[]): string | undefined => list[0]?.name;
  const modelOf = (name: string): string | undefined =>
    (name === firstOf(given) ? options.model : undefined) ??
    (name === firstOf(stepChoice?.agents ?? configured) ? stepChoice?.model : undefined) ??
    definitions.get(name)?.model ??
    (name === firstOf(configured) ? config.model : undefined);
  const effortOf = (name: string): string | undefined =>
    (options.effort ?? definitions.get(name)?.effort ?? config.effort) || undefined;
  const resolve = (list: AgentChoice[], origin: string): AgentRef[] =>
    list.map((choice) => ({
      ...choice,
      // Workers define their own agents.
      type:
        options.queue && !definitions.has(choice.name)
          ? undefined
          : typeOf(choice.name, definitions, origin),
      model: choice.model ?? modelOf(choice.name),
      effort: effortOf(choice.name),
    }));
  const listOf = (key: 'agent' | 'reviewer' | 'escalate'): AgentRef[] => {
    // The config's agents are for runs that bring none of their own.
    const list = options[key] ?? (hasCustom ? undefined : config[key]);
    return resolve(parseAgentList(list), options[key] ? `--${key}` : `the config's ${key}`);
  };

  const [reviewers, escalate] = [listOf('reviewer'), listOf('escalate')];
  if (hasCustom) {
    const work = [
      {
        name: CUSTOM,
        model: options.model ?? stepChoice?.model ?? config.model,
        effort: effortOf(CUSTOM),
      },
    ];
    return { work, review: firstNonEmpty(reviewers, work), escalate };
  }
  const [own, named] = [
    resolve(stepChoice?.agents ?? [], stepChoice?.origin ?? ''),
    listOf('agent'),
  ];
  const work = firstNonEmpty(own, named, resolve(given, ''));
  return { work, review: firstNonEmpty(reviewers, named, work), escalate };
}

function typeOf(
  name: string,
  definitions: ReturnType<typeof defineAgents>,
  origin: string,
): AgentRef['type'] {
  const { type, command } = definitions.get(name) ?? {};
  if (type && command) return type;
  if (!definitions.has(name)) {
    const known = listSome([...definitions.keys()], 12);
    throw new IterateError('UNKNOWN_AGENT', `Unknown agent '${name}' in ${origin}`, {
      hint: `Use one of ${known}. Or define it: claude-iterate config agents.${name}.type acp`,
    });
  }
  const [key, remedy] = type
    ? ['command', 'Set it to the program that speaks the protocol.']
    : ['type', 'Set it to claude, codex, opencode or acp.'];
  throw new IterateError('INVALID_CONFIG', `agents.${name}.${key} is not set`, { hint: remedy });
}

function orClaude(list: AgentChoice[]): AgentChoice[] {
  return firstNonEmpty(list, [{ name: 'claude' }]);
}

function firstNonEmpty<Item>(...lists: Item[][]): Item[] {
  return lists.find((it) => it.length > 0) ?? [];
}
