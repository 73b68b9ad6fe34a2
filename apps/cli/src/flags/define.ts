import { type Config, DEFAULT_CONFIG } from '@ci/schema';
import { OUTPUT_LEVELS, WORKSPACE_SETTINGS } from '@ci/schema/internal';
import { type Command, Option } from 'commander';
import { choiceFor, parseNotifyEvents, parseNotifyUrl } from './parse.js';
import { optionOf } from './setting-flags.js';

export interface OutputFlags {
  json?: boolean;
  verbose?: boolean;
  quiet?: boolean;
  output?: Config['outputLevel'];
}

/** The flags of a run that commands read themselves. `toRunOptions` reads those of the settings. */
export interface RunFlags extends OutputFlags {
  prompt?: string;
  from?: string;
  redo?: string;
  progress?: string;
  input?: string;
  fromStep?: string;
  pipelineId?: string;
  workspace?: string;
  dryRun?: boolean;
  detach?: boolean;
}

/** The settings that a workspace is created with. */
export function addWorkspaceFlags(command: Command): Command {
  for (const key of Object.keys(WORKSPACE_SETTINGS) as (keyof typeof WORKSPACE_SETTINGS)[])
    command.addOption(optionOf(key));
  return command;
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
    .option(
      '--output <level>',
      `quiet, progress or verbose (default: ${DEFAULT_CONFIG.outputLevel})`,
      choiceFor('--output', OUTPUT_LEVELS, 'output level'),
    )
    .option('--json', 'print one JSON event a line');
}

export function addNotifyFlags(command: Command): Command {
  return command
    .option('--notify-url <url>', 'the ntfy topic to notify', parseNotifyUrl)
    .option(
      '--notify-events <events>',
      `which events notify, comma-separated (default: ${DEFAULT_CONFIG.notifyEvents.join()})`,
      parseNotifyEvents,
    );
}
