import type { Command } from 'commander';
import type { WorkerFlags } from '../commands/worker.js';
import { agentsFor, countFor, textFor } from '../flags/parse.js';
import { optionOf } from '../flags/setting-flags.js';
import { type Definitions, JSON_FLAG, lazy } from './definitions.js';

const QUEUE_FLAG = ['--queue <url>', 'the Redis that has the jobs', textFor('--queue')] as const;

const HELP = `
Whoever can write to that Redis can run commands on this machine, as you.
Its password is in the URL, or in CLAUDE_ITERATE_QUEUE_PASSWORD. Ctrl+C hands the jobs back.`;

export const workerCommands: Definitions = {
  worker(worker) {
    worker
      .description('do the attempts and checks of runs on other machines')
      .option(...QUEUE_FLAG)
      .option('--remote <url>', 'the git remote that those runs share', textFor('--remote'))
      .option('--slots <number>', 'do this many jobs at once (default: 1)', countFor('--slots'))
      .option(
        '--name <name>',
        "what runs call this worker (default: the machine's name)",
        textFor('--name'),
      )
      .option(
        '--agent <list>',
        'the agents to lend (default: those that the config names)',
        agentsFor('--agent'),
      )
      .addOption(optionOf('lease'))
      .addHelpText('after', HELP)
      .action(lazy(async () => (await import('../commands/worker.js')).worker));

    worker
      .command('list')
      .description('show the workers, their agents, and what each is doing')
      .option(...QUEUE_FLAG)
      .option(...JSON_FLAG)
      .action(async (_flags: WorkerFlags, command: Command) =>
        (await import('../commands/worker.js')).workerList(command.optsWithGlobals()),
      );
  },
};
