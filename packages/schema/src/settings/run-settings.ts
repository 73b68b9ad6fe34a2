import * as z from 'zod/mini';
import { agentListSchema, agentsOrNone, effortSchema } from '../agents.js';
import { amount, count, positiveCount } from '../fields.js';
import { setting } from './setting.js';
import {
  boolean,
  duration,
  EVIDENCE_MODES,
  host,
  ISOLATIONS,
  MODES,
  matching,
  permissionRule,
  text,
  texts,
  variableName,
} from './values.js';

/** The kinds of run that work on the project's own files. */
const WITH_FILES = ['goal', 'plan'] as const;

const OF_NUMBERS = {
  kinds: ['goal'],
  isMootElsewhere: true,
  isRemembered: true,
  isProtected: true,
} as const;

export const DEFAULT_MAX_ITERATIONS = { loop: 50, iterative: 20 };
export const ITERATIONS_BY_MODE = `${DEFAULT_MAX_ITERATIONS.loop}, or ${DEFAULT_MAX_ITERATIONS.iterative} if iterative`;

/** The options that say how a run works and is checked. They are config keys too. */
export const WORK_SETTINGS = {
  auto: setting(boolean, 'Use what detect finds, for whatever is not set', {
    default: false,
    flag: { usage: '--auto', off: false, group: 'common' },
    kinds: WITH_FILES,
    isForOneStart: true,
    isProtected: true,
  }),
  checks: setting(texts, 'Commands that must pass', {
    default: [],
    flag: { usage: '--check <command>', off: [], group: 'common' },
    // A project's checks are written for its folder, and a pipeline's step runs in another.
    configKinds: WITH_FILES,
    isRemembered: true,
    isProtected: true,
  }),
  hiddenChecks: setting(texts, 'Commands that must pass, and that the agent is not shown', {
    default: [],
    flag: { usage: '--hidden-check <command>', off: [], group: 'proof' },
    kinds: WITH_FILES,
    isProtected: 'secret',
  }),
  checkRetries: setting(
    count,
    'How often a failed check is run again; one that then passes is flaky',
    {
      default: 0,
      flag: { usage: '--check-retries <number>', group: 'proof' },
      isProtected: true,
    },
  ),
  evidence: setting(
    z.enum(EVIDENCE_MODES),
    'Work that no check sees goes to the reviewer (review) or back to its agent (require); off does not look',
    {
      default: 'review',
      flag: { usage: '--evidence <mode>', group: 'proof' },
      kinds: WITH_FILES,
      isMootElsewhere: true,
      isRemembered: true,
      isProtected: true,
    },
  ),
  mutants: setting(
    count,
    'The most small faults to put into the changed lines of a step, to see whether the checks notice',
    {
      default: 0,
      flag: { usage: '--mutants <number>', group: 'proof' },
      kinds: WITH_FILES,
      isMootElsewhere: true,
      isRemembered: true,
      isProtected: true,
    },
  ),
  tests: setting(texts, 'Paths or globs of the tests that the usual names miss', {
    default: [],
    flag: { usage: '--tests <glob>', off: [], group: 'proof' },
    kinds: WITH_FILES,
    isMootElsewhere: true,
    isRemembered: true,
    isProtected: true,
  }),
  minimize: setting(
    z.string(),
    'A command that prints a number. Each try that truly lowers it lands on a branch',
    {
      flag: { usage: '--minimize <command>', off: '', group: 'number' },
      ...OF_NUMBERS,
    },
  ),
  maximize: setting(z.string(), 'The same, for a number that is to rise', {
    flag: { usage: '--maximize <command>', off: '', group: 'number' },
    ...OF_NUMBERS,
  }),
  target: setting(
    z.union([z.number(), z.literal(false)], 'expected a number, or false'),
    'The number at which the run completes',
    {
      flag: { usage: '--target <number>', off: false, group: 'number' },
      ...OF_NUMBERS,
    },
  ),
  maxRepeats: setting(
    count,
    'Claims in a row that fail in the same way before a step stalls; 0 is never',
    {
      default: 0,
      flag: { usage: '--max-repeats <number>', group: 'limits' },
      isRemembered: true,
    },
  ),
  baseline: setting(boolean, 'Run the checks once before the first agent', {
    default: true,
    flag: { usage: '--baseline', off: false, group: 'proof' },
    kinds: WITH_FILES,
    isMootElsewhere: true,
  }),
  protect: setting(texts, 'Paths or globs that must stay as they are', {
    default: [],
    flag: { usage: '--protect <glob>', off: [], group: 'files' },
    kinds: WITH_FILES,
    isRemembered: true,
    isProtected: true,
  }),
  freeze: setting(texts, 'Paths or globs whose existing files must stay as they are', {
    default: [],
    flag: { usage: '--freeze <glob>', off: [], group: 'files' },
    kinds: WITH_FILES,
    isRemembered: true,
    isProtected: true,
  }),
  allowLand: setting(
    texts,
    'Paths or globs that may land although they look like secrets or are over 50 MiB',
    {
      default: [],
      flag: { usage: '--allow-land <glob>', off: [], group: 'files' },
      isRemembered: true,
      isProtected: true,
    },
  ),
  sandbox: setting(
    boolean,
    'Let the agent run any command, and confine its commands, the checks and the setup',
    {
      default: false,
      flag: { usage: '--sandbox', off: false, group: 'agent' },
      kinds: WITH_FILES,
      isRemembered: true,
      isProtected: true,
    },
  ),
  allowHosts: setting(z.array(host), 'Hosts that can be reached from the sandbox', {
    default: [],
    flag: { usage: '--allow-host <host>', off: [], group: 'agent' },
    kinds: WITH_FILES,
    isMootElsewhere: true,
    isRemembered: true,
    isProtected: true,
  }),
  allowEnv: setting(
    z.array(variableName),
    'Variables that the sandbox gets although they look secret',
    {
      default: [],
      flag: { usage: '--allow-env <name>', off: [], group: 'agent' },
      kinds: WITH_FILES,
      isMootElsewhere: true,
      isRemembered: true,
      isProtected: true,
    },
  ),
  allowRead: setting(texts, 'Files or folders of credentials that the sandbox may read', {
    default: [],
    flag: { usage: '--allow-read <path>', off: [], group: 'agent' },
    kinds: WITH_FILES,
    isMootElsewhere: true,
    isRemembered: true,
    isProtected: true,
  }),
  allow: setting(
    z.array(permissionRule),
    'Permission rules for the agent, such as "Bash(npm install:*)"',
    {
      default: [],
      flag: { usage: '--allow <rule>', off: [], group: 'agent' },
      isRemembered: true,
      isProtected: true,
    },
  ),
  model: setting(text, 'The model of the first agent, as worker and as reviewer', {
    flag: { usage: '--model <model>', group: 'agent' },
    isRemembered: true,
  }),
  effort: setting(
    effortSchema,
    'How hard the model thinks; with low,high the second applies once an attempt has been rejected',
    {
      flag: { usage: '--effort <level>', off: '', group: 'agent' },
      isRemembered: true,
    },
  ),
  agent: setting(
    agentListSchema,
    'Who works, in order of preference, such as codex,claude:opus; by default claude',
    {
      flag: { usage: '--agent <names>', group: 'agent' },
      isRemembered: true,
      isProtected: true,
    },
  ),
  reviewer: setting(agentsOrNone, 'Who reviews; by default those who work', {
    flag: { usage: '--reviewer <names>', off: [], group: 'agent' },
    isRemembered: true,
    isProtected: true,
  }),
  escalate: setting(agentsOrNone, 'Who takes a step over once two attempts have been rejected', {
    flag: { usage: '--escalate <names>', off: [], group: 'agent' },
    isRemembered: true,
    isProtected: true,
  }),
  branch: setting(boolean, 'Work in worktrees, and commit to the branch claude-iterate/<name>', {
    default: false,
    flag: { usage: '--branch', off: false, group: 'files' },
    kinds: WITH_FILES,
  }),
  base: setting(
    matching(/^[^\s-]\S*$/, "expected a branch's name"),
    'The branch that the work starts from and is meant for; by default the current one',
    {
      flag: { usage: '--base <branch>', group: 'files' },
      kinds: WITH_FILES,
      isMootElsewhere: true,
      isRemembered: true,
      isProtected: true,
    },
  ),
  sync: setting(boolean, "Merge the base into the run's branch if the base has moved", {
    default: true,
    flag: { usage: '--sync', off: false, group: 'files' },
    kinds: WITH_FILES,
    isMootElsewhere: true,
  }),
  pr: setting(boolean, 'Work on a branch, and open its pull request', {
    flag: { usage: '--pr', off: false, group: 'common' },
    kinds: WITH_FILES,
    isProtected: true,
  }),
  setup: setting(z.string(), 'A command that prepares each new worktree, such as "npm ci"', {
    default: '',
    flag: { usage: '--setup <command>', off: '', group: 'files' },
    kinds: WITH_FILES,
    isRemembered: true,
    isProtected: true,
  }),
  parallel: setting(
    positiveCount,
    'How many phases or pipeline steps run at once; above 1, a plan is on a branch',
    {
      default: 1,
      flag: { usage: '--parallel <number>', group: 'common' },
      kinds: ['plan', 'pipeline'],
      isMootElsewhere: true,
    },
  ),
  ahead: setting(
    boolean,
    "Start a phase on its dependencies' claims, while those are being proven",
    {
      default: false,
      flag: { usage: '--ahead', off: false, group: 'common' },
      kinds: ['plan'],
      isMootElsewhere: true,
    },
  ),
  independent: setting(
    boolean,
    'A phase that states no dependency has none, and does not wait for the one before it',
    {
      default: false,
      flag: { usage: '--independent', off: false, group: 'steps' },
      kinds: ['plan'],
      isMootElsewhere: true,
    },
  ),
  reading: setting(
    positiveCount,
    'Which reading of an ambiguous file runs, as numbered in its refusal',
    {
      flag: { usage: '--reading <number>', group: 'steps' },
      kinds: ['plan'],
      isMootElsewhere: true,
      isRemembered: true,
    },
  ),
  tick: setting(boolean, "Mark each proven phase as done in the plan's file", {
    default: false,
    flag: { usage: '--tick', off: false, group: 'steps' },
    kinds: ['plan'],
    isMootElsewhere: true,
  }),
  checkJobs: setting(
    positiveCount,
    'How many checks run at once, each in a folder of its own; by default as many as phases, or 3 more with --ahead',
    {
      flag: { usage: '--check-jobs <number>', group: 'proof' },
    },
  ),
  isolation: setting(
    z.enum(ISOLATIONS),
    "How a pipeline's steps are kept apart: bubblewrap demands read-only mounts, copy does without",
    {
      default: 'auto',
      flag: { usage: '--isolation <kind>', group: 'steps' },
      kinds: ['pipeline'],
      isMootElsewhere: true,
    },
  ),
};

/** The options that limit a run. They are config keys too. */
export const LIMIT_SETTINGS = {
  maxAttempts: setting(
    positiveCount,
    "Attempts for a phase or a pipeline's step; crashes in a row for a goal",
    {
      default: 3,
      flag: { usage: '--max-attempts <number>', group: 'limits' },
    },
  ),
  retryDelay: setting(duration(0), 'The first pause after a crash', {
    default: '5s',
    flag: { usage: '--retry-delay <duration>', group: 'limits' },
  }),
  timeout: setting(duration(1), 'The longest that one agent or check may take', {
    default: '60m',
    flag: { usage: '--timeout <duration>', group: 'limits' },
  }),
  idleTimeout: setting(duration(1), 'The longest that the agent may be silent', {
    default: '10m',
    flag: { usage: '--idle-timeout <duration>', group: 'limits' },
  }),
  maxCost: setting(
    z.union([z.number().check(z.gt(0)), z.literal(false)], 'expected a number above 0, or false'),
    'A cap on the estimated cost, in US dollars',
    {
      flag: { usage: '--max-cost <usd>', off: false, group: 'common' },
      isRemembered: 'on',
    },
  ),
  maxTime: setting(duration(1), 'A cap on the time from one start', {
    flag: { usage: '--max-time <duration>', group: 'limits' },
  }),
  maxWait: setting(duration(0), 'A cap on one wait for a usage limit or outage', {
    default: '6h',
    flag: { usage: '--max-wait <duration>', group: 'limits' },
  }),
  keepAwake: setting(boolean, 'Keep the machine from sleeping while a run is live', {
    default: true,
    flag: { usage: '--keep-awake', off: false, group: 'limits' },
  }),
};

/** The options of a run that a workspace is created with. Its metadata holds them beside its `config`. */
export const WORKSPACE_SETTINGS = {
  mode: setting(
    z.enum(MODES),
    'In loop mode an iteration does one item, in iterative mode as many as it can',
    {
      default: 'loop',
      flag: { usage: '--mode <mode>', group: 'limits' },
      kinds: ['goal'],
      isMootElsewhere: true,
    },
  ),
  maxIterations: setting(positiveCount, `The most iterations; by default ${ITERATIONS_BY_MODE}`, {
    flag: { usage: '-m, --max-iterations <number>', group: 'limits' },
    kinds: ['goal'],
    isMootElsewhere: true,
  }),
  delay: setting(amount, 'Seconds between iterations', {
    default: 2,
    flag: { usage: '-d, --delay <seconds>', off: 0, group: 'limits' },
    kinds: ['goal'],
    isMootElsewhere: true,
  }),
  stagnationThreshold: setting(
    count,
    'Tries in a row without work before a step stalls; 0 is never',
    {
      default: 2,
      flag: { usage: '--stagnation-threshold <number>', group: 'limits' },
      kinds: WITH_FILES,
      isMootElsewhere: true,
    },
  ),
};

/** The option that asks for a review. The config has `verification` in its place. */
export const REVIEW_SETTINGS = {
  verify: setting(
    boolean,
    'Have a read-only reviewer confirm the work, as a goal does by default',
    {
      flag: { usage: '--verify', off: false, group: 'proof' },
    },
  ),
};

/** The options of a run that no config holds. */
export const START_SETTINGS = {
  skipPermissions: setting(boolean, 'Let the agent run anything, unasked', {
    flag: { usage: '--dangerously-skip-permissions', group: 'agent' },
  }),
  acceptChanges: setting(
    boolean,
    'Accept checks or protected files that changed while an agent ran',
    {
      flag: { usage: '--accept-changes', group: 'proof' },
      isForOneStart: true,
    },
  ),
  fresh: setting(boolean, 'Begin a new run from the base as it is now, as for a nightly chore', {
    flag: { usage: '--fresh', group: 'files' },
    kinds: WITH_FILES,
    isForOneStart: true,
  }),
  skipPassing: setting(boolean, 'With --each: skip a file whose checks pass already', {
    flag: { usage: '--skip-passing', off: false, group: 'steps' },
    kinds: ['plan'],
  }),
  queue: setting(z.string(), 'Have workers do the work, on a branch, through this Redis', {
    flag: { usage: '--queue <url>', off: '', group: 'workers' },
    kinds: WITH_FILES,
  }),
  remote: setting(
    z.string(),
    'The git remote that the workers share; unfinished work is pushed there',
    {
      flag: { usage: '--remote <url>', group: 'workers' },
      kinds: WITH_FILES,
    },
  ),
  lease: setting(duration(1), 'How long a silent worker keeps its job', {
    default: '60s',
    flag: { usage: '--lease <duration>', group: 'workers' },
    kinds: WITH_FILES,
  }),
};
