import * as z from 'zod/mini';
import { agentListSchema, agentSchema, agentsSchema } from './agents.js';
import { commitTemplate } from './commit-template.js';
import { DURATION_HELP, type Duration, parseDuration } from './duration.js';
import { amount, count, positiveCount, section } from './fields.js';
import { isRecord } from './problems.js';

export const OUTPUT_LEVELS = ['quiet', 'progress', 'verbose'] as const;

export const DEPTHS = ['quick', 'standard', 'deep'] as const;

/** The values that `notifyEvents` takes. */
export const NOTIFY_EVENTS = [
  'setup_complete',
  'execution_start',
  'iteration',
  'iteration_milestone',
  'completion',
  'error',
  'status_update',
  'all',
] as const;

/** Whether `text` is an http or https URL. */
export function isHttpUrl(text: string): boolean {
  return /^https?:\/\//i.test(text) && URL.canParse(text);
}

export const ISOLATIONS = ['auto', 'bubblewrap', 'copy'] as const;

export const notifyUrl = z.string().check(z.refine(isHttpUrl, 'expected an http or https URL'));
export const notifyEvents = z.array(z.enum(NOTIFY_EVENTS));

const text = z.string().check(z.regex(/\S/, 'must not be empty'));
const flag = z.boolean();

/** A tool's name, and optionally what it may be used on. */
export const PERMISSION_RULE = /^\w[\w.*-]*(\(.+\))?$/s;

/** A host's name or address, or all hosts under a domain. */
const HOST = /^(localhost|(\*\.)?[\w-]+(\.[\w-]+)+)$/;

export function duration(leastMs: number): z.ZodMiniType<Duration> {
  const error = `expected a duration${leastMs > 0 ? ' above zero' : ''}. ${DURATION_HELP}`;
  return z
    .union([z.number(), z.string()], error)
    .check(z.refine((value) => (parseDuration(value) ?? -1) >= leastMs, error));
}

/** The options of a run that are config keys too. */
export const runSettings = {
  auto: flag,
  checks: z.array(text),
  hiddenChecks: z.array(text),
  checkRetries: count,
  maxRepeats: count,
  baseline: flag,
  protect: z.array(text),
  freeze: z.array(text),
  sandbox: flag,
  allowHosts: z.array(
    z.string().check(z.regex(HOST, "expected a host such as example.com or '*.example.com'")),
  ),
  allow: z.array(
    z
      .string()
      .check(
        z.regex(PERMISSION_RULE, `expected a rule such as 'Bash(npm install:*)' or WebSearch`),
      ),
  ),
  model: text,
  agent: agentListSchema,
  reviewer: agentListSchema,
  escalate: agentListSchema,
  branch: flag,
  pr: flag,
  setup: z.string(),
  parallel: positiveCount,
  independent: flag,
  tick: flag,
  checkJobs: positiveCount,
  isolation: z.enum(ISOLATIONS),
  maxAttempts: positiveCount,
  retryDelay: duration(0),
  timeout: duration(1),
  idleTimeout: duration(1),
  maxCost: z.number().check(z.gt(0)),
  maxTime: duration(1),
  maxWait: duration(0),
  keepAwake: flag,
};

function within(least: number, most: number, base = z.number()): z.ZodMiniNumber {
  const error = `expected a number from ${least} to ${most}`;
  return base.check(z.gte(least, error), z.lte(most, error));
}

const DAY = 86_400;

/** The supervisor's settings. Times are in seconds. */
export const superviseSchema = section({
  idle_timeout: within(10, 300),
  input_timeout: within(5, 60),
  retry_attempts: within(1, 10, z.int()),
  retry_delay: within(0, 3600),
  max_wait: within(0, 30 * DAY),
  cooldown: within(0, DAY),
  task_check_interval: within(1, 3600),
  hang_timeout: within(1, DAY),
  log_max_bytes: z.int().check(z.gte(1024)),
  log_console: flag,
  patterns: z.record(z.string(), z.array(text)),
});

export type SuperviseSettings = Config['supervise'];

/** One layer of configuration. It has no defaults: they are applied once, after merging. */
export const configLayerSchema = section({
  workspacesDir: text,
  templatesDir: text,
  archiveDir: text,
  globalTemplatesDir: text,
  defaultMaxIterations: positiveCount,
  defaultDelay: amount,
  defaultStagnationThreshold: count,
  outputLevel: z.enum(OUTPUT_LEVELS),
  colors: flag,
  notifyUrl,
  notifyToken: z.string().check(z.regex(/^[!-~]+$/, 'expected a token, with no spaces')),
  notifyWebhookUrl: notifyUrl,
  notifyDesktop: flag,
  notifyEvents,
  claude: section({ command: text, args: z.array(z.string()) }),
  agents: agentsSchema,
  commit: section({ template: commitTemplate, sign: flag, hooks: flag }),
  forge: section({
    type: z.enum(['github', 'gitea']),
    url: notifyUrl,
    repo: z.string().check(z.regex(/^[\w.-]+\/[\w.-]+$/, 'expected OWNER/NAME')),
    remote: z.string().check(z.regex(/^\w[\w.-]*$/, "expected a remote's name, such as origin")),
  }),
  verification: section({
    autoVerify: flag,
    resumeOnFail: flag,
    maxAttempts: positiveCount.check(z.lte(10)),
    depth: z.enum(DEPTHS),
    reportFilename: z
      .string()
      .check(
        z.regex(
          /^(?!\.|(INSTRUCTIONS|TODO)\.md$|events\.jsonl$)[^/]+$/,
          'expected a plain file name, such as report.md',
        ),
      ),
    notifyOnVerification: flag,
  }),
  notification: section({
    statusWatch: section({ enabled: flag, debounceMs: count, notifyOnlyMeaningful: flag }),
  }),
  supervise: superviseSchema,
  ...runSettings,
});

/** What one config file may hold. */
export type ConfigLayer = z.infer<typeof configLayerSchema>;

type Filled<T> = T extends unknown[]
  ? T
  : T extends object
    ? { [K in keyof T]-?: Filled<T[K]> }
    : T;
/** These have defaults, but a program that builds a `Config` by hand need not give them. */
type Optional =
  | 'auto'
  | 'hiddenChecks'
  | 'checkRetries'
  | 'maxRepeats'
  | 'baseline'
  | 'independent'
  | 'tick'
  | 'freeze'
  | 'sandbox'
  | 'allowHosts';
type WithoutDefault =
  | Optional
  | 'defaultMaxIterations'
  | 'notifyUrl'
  | 'notifyToken'
  | 'notifyWebhookUrl'
  | 'model'
  | 'pr'
  | 'commit'
  | 'forge'
  | 'agents'
  | 'agent'
  | 'reviewer'
  | 'escalate'
  | 'checkJobs'
  | 'maxCost'
  | 'maxTime';

/** Every layer merged, over the defaults. */
export type Config = Filled<Omit<ConfigLayer, WithoutDefault>> & Pick<ConfigLayer, WithoutDefault>;

/** What applies where no layer says otherwise. */
export const DEFAULT_CONFIG: Config = {
  workspacesDir: './claude-iterate/workspaces',
  templatesDir: './claude-iterate/templates',
  archiveDir: './claude-iterate/archive',
  globalTemplatesDir: '~/.config/claude-iterate/templates',
  defaultDelay: 2,
  defaultStagnationThreshold: 2,
  outputLevel: 'progress',
  colors: true,
  notifyDesktop: false,
  notifyEvents: ['all'],
  claude: { command: 'claude', args: [] },
  verification: {
    autoVerify: true,
    resumeOnFail: true,
    maxAttempts: 2,
    depth: 'standard',
    reportFilename: 'verification-report.md',
    notifyOnVerification: true,
  },
  notification: { statusWatch: { enabled: true, debounceMs: 2000, notifyOnlyMeaningful: true } },
  supervise: {
    idle_timeout: 30,
    input_timeout: 5,
    retry_attempts: 3,
    retry_delay: 2,
    max_wait: 21_600,
    cooldown: 60,
    task_check_interval: 30,
    hang_timeout: 600,
    log_max_bytes: 5_242_880,
    log_console: true,
    patterns: {},
  },
  auto: false,
  checks: [],
  hiddenChecks: [],
  checkRetries: 0,
  maxRepeats: 0,
  baseline: true,
  independent: false,
  tick: false,
  protect: [],
  freeze: [],
  sandbox: false,
  allowHosts: [],
  allow: [],
  branch: false,
  setup: '',
  parallel: 1,
  isolation: 'auto',
  maxAttempts: 3,
  retryDelay: '5s',
  timeout: '60m',
  idleTimeout: '10m',
  maxWait: '6h',
  keepAwake: true,
};

/** Lays each layer over those before it. Sections merge key by key; lists replace. */
export function mergeConfig<Base extends ConfigLayer>(
  base: Base,
  ...layers: (ConfigLayer | undefined)[]
): Base {
  return layers.reduce<unknown>(mergeValue, base) as Base;
}

function mergeValue(weaker: unknown, stronger: unknown): unknown {
  if (!isRecord(weaker) || !isRecord(stronger)) return stronger ?? weaker;
  const keys = Object.keys({ ...weaker, ...stronger });
  return Object.fromEntries(keys.map((key) => [key, mergeValue(weaker[key], stronger[key])]));
}

/** The dotted keys in a layer that are not settings. */
export function unknownKeys(layer: unknown, schema: z.ZodMiniObject = configLayerSchema): string[] {
  return Object.entries(isRecord(layer) ? layer : {}).flatMap(([key, value]) => {
    if (!Object.hasOwn(schema.shape, key)) return key === '$schema' ? [] : [key];
    const inner = (schema.shape[key] as z.ZodMiniOptional).def.innerType;
    if (inner === agentsSchema && isRecord(value))
      return Object.entries(value).flatMap(([name, agent]) =>
        unknownKeys(agent, agentSchema).map((child) => `${key}.${name}.${child}`),
      );
    if (!(inner instanceof z.ZodMiniObject)) return [];
    return unknownKeys(value, inner).map((child) => `${key}.${child}`);
  });
}

const BYPASS =
  /^--dangerously-(skip-permissions|bypass-approvals-and-sandbox)$|(^|=|^--)(bypassPermissions|danger-full-access|yolo)$/;

/** Whether an agent's arguments turn its permission checks off. */
export function bypassesPermissions(args: string[]): boolean {
  return args.some((arg) => BYPASS.test(arg));
}
