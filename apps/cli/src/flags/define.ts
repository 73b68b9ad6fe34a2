import type { Config, RunOptions, Source } from '@ci/schema';
import { type Command, Option } from 'commander';
import {
  durationFor,
  listFor,
  parseCost,
  parseDelay,
  parseMaxAttempts,
  parseMaxIterations,
  parseMode,
  parseNotifyEvents,
  parseNotifyUrl,
  parseOutputLevel,
  parseParallel,
  parseStagnationThreshold,
  textFor,
} from './parse.js';

export type RunKind = Source['kind'];

export interface OutputFlags {
  json?: boolean;
  verbose?: boolean;
  quiet?: boolean;
  output?: Config['outputLevel'];
}

/** Each `--no-…` flag gives false. */
export interface RunFlags
  extends OutputFlags,
    Omit<RunOptions, 'checks' | 'protect' | 'allow' | 'setup' | 'delay' | 'skipPermissions'> {
  prompt?: string;
  from?: string;
  progress?: string;
  check?: string[] | false;
  protect?: string[] | false;
  allow?: string[] | false;
  setup?: string | false;
  delay?: number | false;
  dangerouslySkipPermissions?: boolean;
  dryRun?: boolean;
  detach?: boolean;
  /** Set on the process that `--detach` starts. */
  asDetached?: boolean;
}

/** The settings that a workspace is created with. */
export function addWorkspaceFlags(command: Command): Command {
  return addStagnationFlag(addIterationFlags(command));
}

/** `resume` takes the flags of both kinds. */
export function addRunFlags(command: Command, ...kinds: RunKind[]): Command {
  const [isGoal, isPlan] = [kinds.includes('goal'), kinds.includes('plan')];
  command.optionsGroup('The work and its proof:');
  if (isGoal) command.option('--prompt <text>', 'the goal; creates the workspace if it is missing');
  if (isPlan) {
    command
      .option(
        '--from <id>',
        'run this phase and those after it, finished or not',
        textFor('--from'),
      )
      .option(
        '--progress <file>',
        'keep PROGRESS.md here, not in the workspace',
        textFor('--progress'),
      );
  }
  command
    .option('--check <command>', 'a command that must pass (repeatable)', listFor('--check'))
    .option(
      '--protect <glob>',
      'files that must stay as they are (repeatable)',
      listFor('--protect'),
    )
    .option('--verify', `have a read-only reviewer confirm the work${isPlan ? '' : ' (default)'}`)
    .option('--no-verify', 'skip the review')
    .option('--no-check', 'forget the checks')
    .option('--no-protect', 'forget the protected files')
    .option('--accept-changes', 'accept checks or protected files that changed while an agent ran')
    .option('--dry-run', 'say what would run, and write nothing')
    .optionsGroup('Where it works:');
  if (isPlan)
    command.option(
      '--parallel <number>',
      'run this many phases at once; implies --branch (default: 1)',
      parseParallel,
    );
  command
    .option('--branch', 'work in worktrees, and commit to the branch claude-iterate/<name>')
    .option('--no-branch', 'work in place, whatever the config says')
    .option('--setup <command>', 'prepare each new worktree, as with "npm ci"', textFor('--setup'))
    .option('--no-setup', 'forget the setup command')
    .optionsGroup('The agent:')
    .option(
      '--allow <rule>',
      'a permission rule, such as "Bash(npm install:*)" (repeatable)',
      listFor('--allow'),
    )
    .option('--no-allow', 'forget the permission rules')
    .option('--model <model>', 'the model for the agent and the reviewer', textFor('--model'))
    .option('--dangerously-skip-permissions', 'let the agent run anything, unasked')
    .optionsGroup('Pace and limits:');
  if (isGoal) addIterationFlags(command).option('--no-delay', 'no pause between iterations');
  return addLimitFlags(addStagnationFlag(command), kinds);
}

function addIterationFlags(command: Command): Command {
  return command
    .option(
      '--mode <mode>',
      'loop does one item an iteration, iterative as many as it can (default: loop)',
      parseMode,
    )
    .option(
      '-m, --max-iterations <number>',
      'the most iterations (default: 50, or 20 if iterative)',
      parseMaxIterations,
    )
    .option('-d, --delay <seconds>', 'the pause between iterations (default: 2)', parseDelay);
}

function addStagnationFlag(command: Command): Command {
  return command.option(
    '--stagnation-threshold <number>',
    'stop after this many tries in a row without work; 0 is never (default: 2)',
    parseStagnationThreshold,
  );
}

function addLimitFlags(command: Command, kinds: RunKind[]): Command {
  const attempts = { goal: "a goal's crashes in a row", plan: "a phase's attempts" };
  return command
    .option('--detach', 'run in the background, and outlive the terminal')
    .addOption(new Option('--as-detached').hideHelp())
    .option(
      '--max-attempts <number>',
      `cap ${kinds.map((kind) => attempts[kind]).join(', or ')} (default: 3)`,
      parseMaxAttempts,
    )
    .option(
      '--retry-delay <duration>',
      'the first pause after a crash (default: 5s)',
      durationFor('--retry-delay', { orZero: true }),
    )
    .option(
      '--timeout <duration>',
      'for one agent or check (default: 60m)',
      durationFor('--timeout'),
    )
    .option(
      '--idle-timeout <duration>',
      'for silence from the agent (default: 10m)',
      durationFor('--idle-timeout'),
    )
    .option('--max-cost <usd>', 'cap the estimated cost since the last reset', parseCost)
    .option('--max-time <duration>', 'cap the time from this start', durationFor('--max-time'))
    .option(
      '--max-wait <duration>',
      'cap one wait for a usage limit or outage (default: 6h)',
      durationFor('--max-wait', { orZero: true }),
    );
}

export function addOutputFlags(command: Command): Command {
  return command
    .optionsGroup('Output:')
    .addOption(
      new Option('-v, --verbose', "also show the agent's words and tool calls").conflicts([
        'quiet',
        'output',
      ]),
    )
    .addOption(
      new Option('-q, --quiet', 'print nothing unless something goes wrong').conflicts('output'),
    )
    .option('--output <level>', 'quiet, progress or verbose (default: progress)', parseOutputLevel)
    .option('--json', 'print one JSON event a line');
}

export function addNotifyFlags(command: Command): Command {
  return command
    .option('--notify-url <url>', 'the ntfy topic to notify', parseNotifyUrl)
    .option(
      '--notify-events <events>',
      'which events notify, comma-separated (default: all)',
      parseNotifyEvents,
    );
}
