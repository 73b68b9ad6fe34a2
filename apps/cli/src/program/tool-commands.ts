import { Option } from 'commander';
import { addOutputFlags } from '../flags/define.js';
import { listFor, textFor } from '../flags/parse.js';
import { optionOf } from '../flags/setting-flags.js';
import { type Definitions, JSON_FLAG, lazy } from './definitions.js';

export const toolCommands: Definitions = {
  detect: (command) =>
    command
      .description("find the project's checks, setup, tests and tools, and run none of them")
      .option('--save', "write them to the project's config, for the keys that are not set")
      .option(...JSON_FLAG)
      .action(lazy(async () => (await import('../commands/detect.js')).detectSettings)),

  evidence(command) {
    command
      .description(
        'ask whether the checks can see the commits of this branch; it needs no agent and no key',
      )
      .option(
        '--base <ref>',
        'the branch or commit that the work began from (default: the main branch)',
        textFor('--base'),
      );
    for (const key of [
      'auto',
      'checks',
      'setup',
      'tests',
      'mutants',
      'checkJobs',
      'timeout',
    ] as const)
      command.addOption(optionOf(key));
    command
      .option(...JSON_FLAG)
      .addHelpText(
        'after',
        '\nExit codes:\n  0 tested, with no concern  1 error  2 anything else  130 interrupted',
      )
      .action(lazy(async () => (await import('../commands/evidence.js')).evidence));
  },

  config: (command) =>
    command
      .argument('[key]')
      .argument('[value]')
      .description('get or set a setting; with no key, list them all')
      .addOption(
        new Option('-g, --global', "your own config, not the project's").conflicts('workspace'),
      )
      .option('-w, --workspace <name>', "one workspace's settings")
      .option('-l, --list', 'list every value, and where it comes from')
      .option('--keys', 'describe every key')
      .option('--schema', 'print the JSON Schema of a config file')
      .option('--add <value>', 'add to a list (repeatable)', listFor('--add'))
      .option('--remove <value>', 'remove from a list (repeatable)', listFor('--remove'))
      .addOption(new Option('--unset', 'remove the key at this level').conflicts(['add', 'remove']))
      .option(...JSON_FLAG)
      .action(lazy(async () => (await import('../commands/config.js')).config)),

  doctor: (command) =>
    command
      .description('check Node, git, the config and the agent')
      .option('--notify', 'also send a test message to each notification channel')
      .option(...JSON_FLAG)
      .action(lazy(async () => (await import('../commands/doctor.js')).doctor)),

  demo: (command) =>
    addOutputFlags(command)
      .description('watch a parallel plan run with scripted agents, in about ten seconds')
      .action(lazy(async () => (await import('../commands/demo.js')).demo)),
};
