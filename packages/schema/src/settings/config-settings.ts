import * as z from 'zod/mini';
import { agentsSchema } from '../agents.js';
import { commitTemplate } from '../commit-template.js';
import { amount, count, positiveCount } from '../fields.js';
import {
  ITERATIONS_BY_MODE,
  LIMIT_SETTINGS,
  WORK_SETTINGS,
  WORKSPACE_SETTINGS,
} from './run-settings.js';
import { setting } from './setting.js';
import {
  boolean,
  DEPTHS,
  httpUrl,
  matching,
  notifyEvents,
  OUTPUT_LEVELS,
  text,
  texts,
  within,
} from './values.js';

const DAY = 86_400;
const PROTECTED = { isProtected: true };

const reportFilename = matching(
  /^(?!\.|(INSTRUCTIONS|TODO)\.md$|events\.jsonl$)[^/]+$/,
  'expected a plain file name, such as report.md',
);

/** Every key of a config file. */
export const CONFIG_SETTINGS = {
  workspacesDir: setting(text, 'Where workspaces are kept', {
    default: './claude-iterate/workspaces',
    isProtected: true,
  }),
  templatesDir: setting(text, "Where the project's templates are kept", {
    default: './claude-iterate/templates',
  }),
  archiveDir: setting(text, 'Where archives are kept', { default: './claude-iterate/archive' }),
  globalTemplatesDir: setting(text, 'Where your own templates are kept', {
    default: '~/.config/claude-iterate/templates',
  }),
  defaultMaxIterations: setting(
    positiveCount,
    `Iterations for a new workspace; by default ${ITERATIONS_BY_MODE}`,
  ),
  defaultDelay: setting(amount, 'Seconds between iterations, for a new workspace', {
    default: WORKSPACE_SETTINGS.delay.default,
  }),
  defaultStagnationThreshold: setting(count, 'Iterations without work, for a new workspace', {
    default: WORKSPACE_SETTINGS.stagnationThreshold.default,
  }),
  outputLevel: setting(z.enum(OUTPUT_LEVELS), 'How much a run prints', { default: 'progress' }),
  colors: setting(boolean, 'Use colour in a terminal', { default: true }),
  notifyUrl: setting(httpUrl, 'The ntfy topic to notify'),
  notifyToken: setting(
    matching(/^[!-~]+$/, 'expected a token, with no spaces'),
    'An ntfy access token',
  ),
  notifyWebhookUrl: setting(httpUrl, "A JSON webhook to notify, such as Slack's or Discord's"),
  notifyDesktop: setting(boolean, 'Notify the desktop', { default: false }),
  notifyEvents: setting(notifyEvents, 'Which events notify', { default: ['all'] }),
  claude: {
    command: setting(text, "Claude Code's program", { default: 'claude', isProtected: true }),
    args: setting(z.array(z.string()), 'More arguments for that program', {
      default: [],
      isProtected: true,
    }),
  },
  agents: setting(agentsSchema, 'Agents by name. claude, codex, opencode and gemini are built in', {
    isProtected: 'secret',
  }),
  commit: {
    template: setting(
      commitTemplate,
      'The message of a landed commit; by default {{subject}}, {{summary}} and {{proof}}, as paragraphs',
      PROTECTED,
    ),
    sign: setting(boolean, 'Sign landed commits, with the key that git is set to use', PROTECTED),
    hooks: setting(
      boolean,
      "Land only work that passes the repository's pre-commit and commit-msg hooks",
      PROTECTED,
    ),
  },
  forge: {
    type: setting(
      z.enum(['github', 'gitea']),
      'Which forge has the pull requests; by default that is found out',
      PROTECTED,
    ),
    url: setting(httpUrl, "The forge's address; by default that of the remote", PROTECTED),
    repo: setting(
      matching(/^[\w.-]+\/[\w.-]+$/, 'expected OWNER/NAME'),
      'The repository as OWNER/NAME; by default that of the remote',
      PROTECTED,
    ),
    remote: setting(
      matching(/^\w[\w.-]*$/, "expected a remote's name, such as origin"),
      'The git remote to push to; by default origin',
      PROTECTED,
    ),
    trust: setting(
      texts,
      "Logins, such as a review bot's, whose comments count although they have no write access",
      PROTECTED,
    ),
  },
  verification: {
    autoVerify: setting(boolean, "Review a goal's work before it counts as done", {
      default: true,
      isProtected: true,
    }),
    resumeOnFail: setting(boolean, 'Begin another iteration after a failed review', {
      default: true,
    }),
    maxAttempts: setting(positiveCount.check(z.lte(10)), 'Failed reviews before the run fails', {
      default: 2,
    }),
    depth: setting(z.enum(DEPTHS), 'How far the reviewer looks', { default: 'standard' }),
    reportFilename: setting(reportFilename, "The name of the review's report in the workspace", {
      default: 'verification-report.md',
    }),
    notifyOnVerification: setting(boolean, 'Notify of verdicts, when all events notify', {
      default: true,
    }),
  },
  notification: {
    statusWatch: {
      enabled: setting(boolean, 'Notify of changes to the status file', { default: true }),
      debounceMs: setting(count, 'How long the status file must rest before it notifies', {
        default: 2000,
      }),
      notifyOnlyMeaningful: setting(boolean, "Pass over a change of the status file's time alone", {
        default: true,
      }),
    },
  },
  supervise: {
    idle_timeout: setting(within(10, 300), 'Seconds at an empty prompt before the client is idle', {
      default: 30,
    }),
    input_timeout: setting(within(5, 60), 'Seconds that a dialog is open before you are alerted', {
      default: 5,
    }),
    retry_attempts: setting(
      within(1, 10, z.int()),
      'Retries of a recovery, and nudges without progress',
      { default: 3 },
    ),
    retry_delay: setting(
      within(0, 3600),
      'Seconds before the first retry; each later one waits twice as long',
      { default: 2 },
    ),
    max_wait: setting(
      within(0, 30 * DAY),
      'The most seconds to wait for one usage limit or outage',
      { default: 21_600 },
    ),
    cooldown: setting(
      within(0, DAY),
      'Seconds at the prompt, with every task done, before supervision ends',
      { default: 60 },
    ),
    task_check_interval: setting(
      within(1, 3600),
      'Seconds between readings of the task list, which is watched too',
      { default: 30 },
    ),
    hang_timeout: setting(
      within(1, DAY),
      'Seconds of a spinner, with nothing new and no tool running, that make a hang',
      { default: 600 },
    ),
    log_max_bytes: setting(
      z.int().check(z.gte(1024)),
      "The size at which the supervisor's log rotates",
      { default: 5_242_880 },
    ),
    log_console: setting(boolean, 'Have a headless supervisor print its log too', {
      default: true,
    }),
    patterns: setting(
      z.record(z.string(), texts),
      "More of the client's wording: regular expressions, by what they show",
      { default: {} },
    ),
  },
  ...WORK_SETTINGS,
  ...LIMIT_SETTINGS,
};
