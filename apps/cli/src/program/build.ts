import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { STDOUT, write } from '../output/descriptor.js';
import type { Definitions } from './definitions.js';
import { goalCommands } from './goal-commands.js';
import { storeCommands } from './store-commands.js';
import { toolCommands } from './tool-commands.js';
import { workspaceCommands } from './workspace-commands.js';

const GROUPS: Record<string, Definitions> = {
  'Goals:': goalCommands,
  'Workspaces:': workspaceCommands,
  'Templates and archives:': storeCommands,
  'Setting up:': toolCommands,
};

/** The program. If `wanted` names a command, the rest are not even defined, to save start-up time. */
export function buildProgram(wanted = ''): Command {
  const program = new Command('claude-iterate')
    .description(manifest.description)
    .version(manifest.version)
    .exitOverride()
    .configureOutput({ writeOut: (text) => write(STDOUT, text), outputError: () => undefined })
    .addHelpText('after', '\nNew here? "claude-iterate demo" shows a whole run, and needs no key.');

  const isKnown = Object.values(GROUPS).some((group) => Object.hasOwn(group, wanted));
  for (const [heading, group] of Object.entries(GROUPS)) {
    for (const [name, define] of Object.entries(group)) {
      if (!isKnown || name === wanted) define(program.command(name).helpGroup(heading));
    }
  }
  return program;
}
