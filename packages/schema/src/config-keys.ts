import leven from 'leven';
import * as z from 'zod/mini';
import type { agentSchema } from './agents.js';
import { configLayerSchema, DEFAULT_CONFIG } from './config.js';
import { isRecord } from './problems.js';
import { CONFIG_SETTINGS } from './settings/config-settings.js';
import { WORKSPACE_SETTINGS } from './settings/run-settings.js';
import { rowsOf } from './settings/setting.js';

/** The keys of each agent under `agents`. */
const AGENT_DESCRIPTIONS: Record<`agents.NAME.${keyof typeof agentSchema.shape}`, string> = {
  'agents.NAME.type': 'Which adapter drives the agent',
  'agents.NAME.command': "The agent's program",
  'agents.NAME.args': "More arguments for the agent's program",
  'agents.NAME.env': 'More variables for the agent. Set each as agents.NAME.env.VARIABLE',
  'agents.NAME.model': "The agent's model, unless NAME:MODEL or --model names one",
  'agents.NAME.effort': "How hard the agent's model thinks, unless --effort says",
};

const PROJECT_WIDE = /Dir$|^default|^supervise\./;

/** One setting, as its schema has it. */
export interface ConfigKey {
  key: string;
  type: 'string' | 'number' | 'boolean' | 'duration' | 'list';
  choices?: string[];
  default?: unknown;
  description: string;
  /** Set if the key has a meaning only in config files, or only in a workspace. */
  only?: 'files' | 'workspace';
}

type Node = z.core.JSONSchema.BaseSchema;

/** A JSON Schema of a config file, for editors. */
export function configJsonSchema(): Node {
  const schema: Node = z.toJSONSchema(configLayerSchema);
  const descriptions = describeKeys();
  for (const [key, node] of leaves(schema)) {
    Object.assign(node, {
      description: descriptions[key],
      default: valueAt(DEFAULT_CONFIG, key),
    });
  }
  return {
    ...schema,
    title: 'claude-iterate configuration',
    properties: { $schema: { type: 'string' }, ...schema.properties },
  };
}

/** Every setting. */
export function configKeys(): ConfigKey[] {
  const inFiles = leaves(configJsonSchema()).filter(
    ([key, { type }]) => key !== '$schema' && (type !== 'object' || key === 'agents.NAME.env'),
  );
  const inWorkspace = rowsOf(WORKSPACE_SETTINGS).map(
    ([key, { schema, description }]): ConfigKey => ({
      ...toKey(key, z.toJSONSchema(schema)),
      description,
      only: 'workspace',
    }),
  );
  return [...inFiles.map(([key, node]) => toKey(key, node)), ...inWorkspace];
}

/** The key under which a setting is listed: `agents.NAME.env` for `agents.codex.env.KEY`. */
export function listedKey(key: string): string {
  return key
    .replace(/^agents\.[^.]+\./, 'agents.NAME.')
    .replace(/(?<=^agents\.NAME\.env)\.[^.]+$/, '');
}

/** The setting that an unknown key was probably meant to be. */
export function suggestKey(typed: string, { inWorkspace = false } = {}): string | undefined {
  const keys = Object.keys({ ...(inWorkspace ? WORKSPACE_SETTINGS : {}), ...describeKeys() });
  const distance = (key: string): number => {
    const forms = [key, key.replace(/^.*\.|^default/, ''), key.replace(/\..*/, '')];
    return Math.min(
      ...forms.map((form, index) => leven(typed.toLowerCase(), form.toLowerCase()) + index / 10),
    );
  };
  const [best = ''] = keys.sort((a, b) => distance(a) - distance(b));
  return distance(best) < Math.max(2, typed.length / 4) + 1 ? best : undefined;
}

/** The value under a dotted key. */
export function valueAt(layer: unknown, key: string): unknown {
  return key.split('.').reduce((value, part) => (isRecord(value) ? value[part] : undefined), layer);
}

/** A copy with the value under a dotted key replaced. Undefined removes it, and sections left empty. */
export function withValueAt(layer: unknown, key: string, value: unknown): Record<string, unknown> {
  const [first = '', ...rest] = key.split('.');
  const copy = { ...(isRecord(layer) ? layer : {}) };
  const inner = rest.length > 0 ? withValueAt(copy[first], rest.join('.'), value) : value;
  if (inner === undefined || (isRecord(inner) && Object.keys(inner).length === 0))
    delete copy[first];
  else copy[first] = inner;
  return copy;
}

function describeKeys(): Record<string, string> {
  const rows = rowsOf(CONFIG_SETTINGS).map(([key, it]) => [key, it.description] as const);
  return { ...Object.fromEntries(rows), ...AGENT_DESCRIPTIONS };
}

function leaves({ properties = {} }: Node, prefix = ''): [key: string, node: Node][] {
  return Object.entries(properties as Record<string, Node>).flatMap(([name, node]) => {
    if (node.properties) return leaves(node, `${prefix}${name}.`);
    const ofEach = leaves((node.additionalProperties || {}) as Node, `${prefix}${name}.NAME.`);
    return [[prefix + name, node], ...ofEach];
  });
}

function toKey(key: string, node: Node): ConfigKey {
  const types: Record<string, ConfigKey['type']> = {
    array: 'list',
    boolean: 'boolean',
    integer: 'number',
    number: 'number',
    object: 'string',
    string: 'string',
  };
  // A union is a list of agents, a duration, or a number that can be turned off.
  const unions: typeof types = { 'string,array': 'string', 'number,string': 'duration' };
  return {
    key,
    type:
      types[String(node.type)] ??
      unions[String(node.anyOf?.map(({ type }) => type) ?? node.type)] ??
      'number',
    choices: (node.enum ?? (node.items as Node | undefined)?.enum)?.map(String),
    default: node.default,
    description: node.description ?? '',
    only: PROJECT_WIDE.test(key) ? 'files' : undefined,
  };
}
