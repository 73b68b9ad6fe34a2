import type { Config, RunOptions, Source } from '@ci/schema';
import { type Command, Option } from 'commander';
import {
  parseDelay,
  parseMaxIterations,
  parseMode,
  parseNotifyEvents,
  parseNotifyUrl,
  parseOutputLevel,
  parseStagnationThreshold,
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
    Omit<
      RunOptions,
      | 'checks'
      | 'hiddenChecks'
      | 'protect'
      | 'freeze'
      | 'allow'
      | 'allowHosts'
      | 'setup'
      | 'queue'
      | 'delay'
      | 'skipPermissions'
    > {
  prompt?: string;
  from?: string;
  redo?: string;
  progress?: string;
  input?: string;
  fromStep?: string;
  pipelineId?: string;
  workspace?: string;
  check?: string[] | false;
  hiddenCheck?: string[] | false;
  protect?: string[] | false;
  freeze?: string[] | false;
  allowHost?: string[] | false;
  allow?: string[] | false;
  setup?: string | false;
  queue?: string | false;
  delay?: number | false;
  dangerouslySkipPermissions?: boolean;
  dryRun?: boolean;
  detach?: boolean;
}

/** The settings that a workspace is created with. */
export function addWorkspaceFlags(command: Command): Command {
  return addStagnationFlag(addIterationFlags(command));
}

export function addIterationFlags(command: Command): Command {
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

export function addStagnationFlag(command: Command): Command {
  return command.option(
    '--stagnation-threshold <number>',
    'stop after this many tries in a row without work; 0 is never (default: 2)',
    parseStagnationThreshold,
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
