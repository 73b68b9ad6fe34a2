import leven from 'leven';
import * as z from 'zod/mini';
import { agentSchema } from './agents.js';
import { type Config, configLayerSchema, DEFAULT_CONFIG } from './config.js';
import { metadataSchema } from './metadata.js';
import { isRecord } from './problems.js';

type Paths<T> = {
  [Key in keyof T & string]-?: NonNullable<T[Key]> extends unknown[] | string | number | boolean
    ? Key
    : `${Key}.${Paths<NonNullable<T[Key]>>}`;
}[keyof T & string];

type Described =
  | Paths<Omit<Config, 'agents'>>
  | 'supervise.patterns'
  | 'agents'
  | `agents.NAME.${keyof typeof agentSchema.shape}`;

const DESCRIPTIONS: Record<Described, string> = {
  workspacesDir: 'Where workspaces are kept',
  templatesDir: "Where the project's templates are kept",
  archiveDir: 'Where archives are kept',
  globalTemplatesDir: 'Where your own templates are kept',
  defaultMaxIterations: 'Iterations for a new workspace: 50, or 20 if iterative',
  defaultDelay: 'Seconds between iterations, for a new workspace',
  defaultStagnationThreshold: 'Iterations without work, for a new workspace',
  outputLevel: 'How much a run prints',
  colors: 'Whether a terminal gets colour',
  notifyUrl: 'The ntfy topic to notify',
  notifyToken: 'An ntfy access token',
  notifyWebhookUrl: "A JSON webhook to notify, such as Slack's or Discord's",
  notifyDesktop: 'Whether the desktop is notified',
  notifyEvents: 'Which events notify',
  'claude.command': "The agent's program",
  'claude.args': "More arguments for the agent's program",
  agents: 'Agents by name. claude, codex, opencode and gemini are built in',
  'agents.NAME.type': 'Which adapter drives the agent',
  'agents.NAME.command': "The agent's program",
  'agents.NAME.args': "More arguments for the agent's program",
  'agents.NAME.env': 'More variables for the agent. Set each as agents.NAME.env.VARIABLE',
  'agents.NAME.model': "The agent's model, unless NAME:MODEL or --model names one",
  'verification.autoVerify': "Whether a goal's work is reviewed before it counts as done",
  'verification.resumeOnFail': 'Whether a failed review leads to another iteration',
  'verification.maxAttempts': 'Failed reviews before the run fails',
  'verification.depth': 'How far the reviewer looks',
  'verification.reportFilename': "The name of the review's report in the workspace",
  'verification.notifyOnVerification': 'Whether verdicts notify, when all events do',
  'notification.statusWatch.enabled': 'Whether changes to the status file notify',
  'notification.statusWatch.debounceMs': 'How long the status file must rest before it notifies',
  'notification.statusWatch.notifyOnlyMeaningful':
    'Whether a change of its time alone is passed over',
  'supervise.idle_timeout': 'Seconds at an empty prompt before the client is idle',
  'supervise.input_timeout': 'Seconds that a dialog is open before you are alerted',
  'supervise.retry_attempts': 'Retries of a recovery, and nudges without progress',
  'supervise.retry_delay': 'Seconds before the first retry; each later one waits twice as long',
  'supervise.max_wait': 'The most seconds to wait for one usage limit or outage',
  'supervise.cooldown': 'Seconds at the prompt, with every task done, before supervision ends',
  'supervise.task_check_interval':
    'Seconds between readings of the task list, which is watched too',
  'supervise.hang_timeout':
    'Seconds of a spinner, with nothing new and no tool running, that make a hang',
  'supervise.log_max_bytes': "The size at which the supervisor's log rotates",
  'supervise.log_console': 'Whether a headless supervisor prints its log too',
  'supervise.patterns': "More of the client's wording: regular expressions, by what they show",
  auto: 'Whether a run uses what detect finds, for whatever is not set',
  checks: 'Commands that must pass',
  hiddenChecks: 'Commands that must pass, and that the agent is not shown',
  checkRetries: 'How often a failed check is run again',
  maxRepeats: 'Claims in a row that fail in the same way before a step stalls; 0 is never',
  baseline: 'Whether the checks run once before the first agent',
  protect: 'Paths or globs that must stay as they are',
  freeze: 'Paths or globs whose existing files must stay as they are',
  sandbox: "Whether the agent's commands, the checks and the setup run in an OS sandbox",
  allowHosts: 'The hosts that can be reached from the sandbox',
  allow: 'Permission rules for the agent',
  model: 'The model of the first agent, as worker and as reviewer',
  agent: 'Who works, in order of preference: claude, or a list such as codex,claude:opus',
  reviewer: 'Who reviews; by default the same as agent',
  escalate: 'Who takes a step over once two attempts have been rejected',
  branch: 'Whether a new run works on a branch of its own, in worktrees',
  pr: "Whether a run's branch is pushed, and gets a pull request; implies branch",
  'commit.template':
    'The message of a landed commit; by default {{subject}}, {{summary}} and {{proof}}, as paragraphs',
  'commit.sign': 'Whether landed commits are signed, with the key that git is set to use',
  'commit.hooks': "Whether work must pass the repository's pre-commit and commit-msg hooks to land",
  'forge.type': 'Which forge has the pull requests; by default that is found out',
  'forge.url': "The forge's address; by default that of the remote",
  'forge.repo': 'The repository as OWNER/NAME; by default that of the remote',
  'forge.remote': 'The git remote to push to; origin by default',
  isolation: "How a pipeline's steps are kept apart; auto is bubblewrap where it works",
  setup: 'A command that prepares each new worktree',
  parallel: "How many of a plan's phases may run at once; above 1 implies branch",
  independent: 'Whether a step that states no dependency has none, or follows the one before it',
  tick: 'Whether each proven step is marked as done in its plan',
  checkJobs: 'How many checks may run at once; by default as many as parallel',
  maxAttempts: 'Attempts for a phase; crashes in a row for a goal',
  retryDelay: 'The first pause after a crash',
  timeout: 'The longest that one agent or check may take',
  idleTimeout: 'The longest that the agent may be silent',
  maxCost: 'A cap on the estimated cost, in US dollars',
  maxTime: 'A cap on the time from one start',
  maxWait: 'A cap on one wait for a usage limit or outage',
  keepAwake: 'Whether the machine is kept from sleeping while a run is live',
};

/** Settings that only a workspace has. Each is beside its `config`, not in it. */
const WORKSPACE_DESCRIPTIONS = {
  mode: 'Whether an iteration does one item, or as many as it can',
  maxIterations: 'The most iterations',
  delay: 'Seconds between iterations',
  stagnationThreshold: 'Iterations without work before the run stops; 0 is never',
};

const PROJECT_WIDE = /Dir$|^default|^supervise\./;

/** One setting, as its schema has it. */
export interface ConfigKey {
  key: string;
  type: 'string' | 'number' | 'boolean' | 'duration' | 'list';
  choices?: string[];
  default?: unknown;
  description: string;
  /** Set when it has no meaning at the other levels. */
  only?: 'files' | 'workspace';
}

type Node = z.core.JSONSchema.BaseSchema;

/** A JSON Schema of a config file, for editors. */
export function configJsonSchema(): Node {
  const schema: Node = z.toJSONSchema(configLayerSchema);
  for (const [key, node] of leaves(schema)) {
    Object.assign(node, {
      description: DESCRIPTIONS[key as Described],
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
  const inWorkspace = Object.entries(WORKSPACE_DESCRIPTIONS).map(
    ([key, description]): ConfigKey => {
      const node = z.toJSONSchema(metadataSchema.shape[key as keyof typeof WORKSPACE_DESCRIPTIONS]);
      return { ...toKey(key, node), description, only: 'workspace' };
    },
  );
  return [...inFiles.map(([key, node]) => toKey(key, node)), ...inWorkspace];
}

/** The key under which a setting is listed: `agents.NAME.env` for `agents.codex.env.KEY`. */
export function listedKey(key: string): string {
  return key
    .replace(/^agents\.[^.]+\./, 'agents.NAME.')
    .replace(/(?<=^agents\.NAME\.env)\.[^.]+$/, '');
}

/** The setting that was probably meant by a key that is none. */
export function suggestKey(typed: string, { inWorkspace = false } = {}): string | undefined {
  const keys = Object.keys({ ...(inWorkspace ? WORKSPACE_DESCRIPTIONS : {}), ...DESCRIPTIONS });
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
  const isAgentList = node.anyOf?.some(({ type }) => type === 'array');
  return {
    key,
    type: types[String(node.type)] ?? (isAgentList ? 'string' : 'duration'),
    choices: (node.enum ?? (node.items as Node | undefined)?.enum)?.map(String),
    default: node.default,
    description: node.description ?? '',
    only: PROJECT_WIDE.test(key) ? 'files' : undefined,
  };
}
