import { type Config, IterateError, listSome, type RunOptions } from '@ci/schema';
import { type AgentChoice, defineAgents, parseAgentList } from '@ci/schema/internal';
import type { AgentRef, Agents } from '../../model/step.js';

/** What the events call a program's own agent. */
const CUSTOM = 'custom';

/** The config as its files have it, and the options that beat it. */
export interface AgentSources {
  config: Config;
  options: RunOptions;
  /** Whether the program has brought an agent of its own. */
  hasCustom: boolean;
}

/** What a phase or a pipeline's step asks for itself. */
export interface StepWishes {
  agents?: Pick<AgentRef, 'name' | 'model' | 'command'>[];
  model?: string;
  /** Says where it asks, in an error. */
  origin: string;
}

/**
 * Who works, reviews and takes over: for a run, or with `wishes` for one of its steps. Pure.
 * A model that is given apart from a name is for the first agent of the same source, and for no other vendor's.
 * @throws IterateError if one of them is not defined.
 */
export function resolveAgents(
  { config, options, hasCustom }: AgentSources,
  wishes?: StepWishes,
): Agents {
  const definitions = defineAgents(config);
  const configured = orClaude(parseAgentList(config.agent));
  const given = orClaude(parseAgentList(options.agent ?? config.agent));
  const firstOf = (list: AgentChoice[]): string | undefined => list[0]?.name;
  const modelOf = (name: string): string | undefined =>
    (name === firstOf(given) ? options.model : undefined) ??
    (name === firstOf(wishes?.agents ?? configured) ? wishes?.model : undefined) ??
    definitions.get(name)?.model ??
    (name === firstOf(configured) ? config.model : undefined);
  const resolve = (list: AgentChoice[], origin: string): AgentRef[] =>
    list.map((choice) => ({
      ...choice,
      // Workers define their own agents.
      type:
        options.queue && !definitions.has(choice.name)
          ? undefined
          : typeOf(choice.name, definitions, origin),
      model: choice.model ?? modelOf(choice.name),
    }));
  const listOf = (key: 'agent' | 'reviewer' | 'escalate'): AgentRef[] => {
    // The config's agents are for runs that bring none of their own.
    const list = options[key] ?? (hasCustom ? undefined : config[key]);
    return resolve(parseAgentList(list), options[key] ? `--${key}` : `the config's ${key}`);
  };

  const [reviewers, escalate] = [listOf('reviewer'), listOf('escalate')];
  if (hasCustom) {
    const work = [{ name: CUSTOM, model: options.model ?? wishes?.model ?? config.model }];
    return { work, review: firstFilled(reviewers, work), escalate };
  }
  const [own, named] = [resolve(wishes?.agents ?? [], wishes?.origin ?? ''), listOf('agent')];
  const work = firstFilled(own, named, resolve(given, ''));
  return { work, review: firstFilled(reviewers, named, work), escalate };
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
  return firstFilled(list, [{ name: 'claude' }]);
}

function firstFilled<Item>(...lists: Item[][]): Item[] {
  return lists.find((it) => it.length > 0) ?? [];
}
