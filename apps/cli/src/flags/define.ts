import type { Config, RunOptions } from '@ci/schema';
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
  parseStagnationThreshold,
  textFor,
} from './parse.js';

export interface OutputFlags {
  json?: boolean;
  verbose?: boolean;
  quiet?: boolean;
  output?: Config['outputLevel'];
}

/** Each `--no-…` flag gives false. */
export interface RunFlags
  extends OutputFlags,
    Omit<RunOptions, 'checks' | 'protect' | 'allow' | 'delay' | 'skipPermissions'> {
  prompt?: string;
  check?: string[] | false;
  protect?: string[] | false;
  allow?: string[] | false;
  delay?: number | false;
  dangerouslySkipPermissions?: boolean;
  dryRun?: boolean;
  detach?: boolean;
  /** Set on the process that `--detach` starts. */
  asDetached?: boolean;
}

/** The settings that a workspace is created with. */
export function addWorkspaceFlags(command: Command): Command {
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
    .option('-d, --delay <seconds>', 'the pause between iterations (default: 2)', parseDelay)
    .option(
      '--stagnation-threshold <number>',
      'stop after this many iterations without work; 0 is never (default: 2)',
      parseStagnationThreshold,
    );
}

export function addRunFlags(command: Command): Command {
  command
    .optionsGroup('The goal and its proof:')
    .option('--prompt <text>', 'the goal; creates the workspace if it is missing')
    .option('--check <command>', 'a command that must pass (repeatable)', listFor('--check'))
    .option(
      '--protect <glob>',
      'files that must stay as they are (repeatable)',
      listFor('--protect'),
    )
    .option('--verify', 'have a read-only reviewer confirm the work (default)')
    .option('--no-verify', 'skip the review')
    .option('--no-check', 'forget the checks')
    .option('--no-protect', 'forget the protected files')
    .option('--accept-changes', 'accept checks or protected files that changed while an agent ran')
    .option('--dry-run', 'say what would run, and write nothing')
    .optionsGroup('The agent:')
    .option(
      '--allow <rule>',
      'a permission rule, such as "Bash(npm install:*)" (repeatable)',
      listFor('--allow'),
    )
    .option('--no-allow', 'forget the permission rules')
    .option('--model <model>', 'the model for the agent and the reviewer', textFor('--model'))
    .option('--dangerously-skip-permissions', 'let the agent run anything, unasked');

  return addWorkspaceFlags(command.optionsGroup('Pace and limits:'))
    .option('--detach', 'run in the background, and outlive the terminal')
    .addOption(new Option('--as-detached').hideHelp())
    .option('--no-delay', 'no pause between iterations')
    .option(
      '--max-attempts <number>',
      'crashes in a row before giving up (default: 3)',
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
