import { STATUSES } from '@ci/schema/internal';
import { addNotifyFlags, addWorkspaceFlags } from '../flags/define.js';
import { choiceFor } from '../flags/parse.js';
import { type Definitions, JSON_FLAG, lazy } from './definitions.js';

export const workspaceCommands: Definitions = {
  init: (command) =>
    addNotifyFlags(addWorkspaceFlags(command.argument('<name>')))
      .description('create a workspace')
      .option('--instructions <file>', 'copy the goal from a file, or from standard input with -')
      .option(...JSON_FLAG)
      .action(lazy(async () => (await import('../commands/init.js')).init)),

  list: (command) =>
    command
      .description('list the workspaces')
      .option(
        '--status <status>',
        'only those that are in_progress, completed or error',
        choiceFor('--status', STATUSES),
      )
      .option(...JSON_FLAG)
      .action(lazy(async () => (await import('../commands/list.js')).list)),

  show: (command) =>
    command
      .argument('<name>')
      .description("show a workspace's progress, outcome and settings")
      .option(...JSON_FLAG)
      .action(lazy(async () => (await import('../commands/show.js')).show)),

  reset: (command) =>
    command
      .argument('<name>')
      .description('begin a new run: forget counters and claims, keep files and history')
      .option(...JSON_FLAG)
      .action(lazy(async () => (await import('../commands/reset.js')).reset)),
};
