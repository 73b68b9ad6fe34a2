import { Command } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import type { InitFlags } from './commands/init.js';
import type { ListFlags } from './commands/list.js';
import {
  addOutputFlags,
  addRunFlags,
  addWorkspaceFlags,
  type OutputFlags,
  type RunFlags,
} from './flags/define.js';
import { parseNotifyEvents, parseNotifyUrl, parseStatus } from './flags/parse.js';
import { STDOUT, write } from './output/descriptor.js';

const JSON_FLAG = ['--json', 'print JSON alone'] as const;

const RUN_HELP = `
Example:
  claude-iterate run fix-sum --prompt "Make the tests pass" --check "npm test" --protect test

The same command resumes. The workspace remembers --check, --protect and --allow.
Durations read 90, 90s, 10m, 2h or 7d.

Exit codes:
  0 completed  1 error  2 failed  3 stalled  4 blocked  5 limit  130 interrupted`;

/** The commands and their flags. Each command's code is loaded only when it runs. */
export function buildProgram(): Command {
  const program = new Command('claude-iterate')
    .description(manifest.description)
    .version(manifest.version)
    .exitOverride()
    .configureOutput({ writeOut: (text) => write(STDOUT, text), outputError: () => undefined })
    .addHelpText('after', '\nNew here? "claude-iterate demo" shows a whole run, and needs no key.');

  addOutputFlags(addRunFlags(program.command('run <name>')))
    .description('work on a goal until checks and a review prove it done')
    .addHelpText('after', RUN_HELP)
    .action(async (name: string, flags: RunFlags) =>
      (await import('./commands/run.js')).run(name, flags),
    );

  addWorkspaceFlags(program.command('init <name>'))
    .description('create a workspace')
    .option('--instructions <file>', 'copy the goal from a file, or from standard input with -')
    .option('--notify-url <url>', 'where notifications go', parseNotifyUrl)
    .option(
      '--notify-events <events>',
      'which events notify, comma-separated (default: all)',
      parseNotifyEvents,
    )
    .option(...JSON_FLAG)
    .action(async (name: string, flags: InitFlags) =>
      (await import('./commands/init.js')).init(name, flags),
    );

  program
    .command('list')
    .description('list the workspaces')
    .option('--status <status>', 'only those that are in_progress, completed or error', parseStatus)
    .option(...JSON_FLAG)
    .action(async (flags: ListFlags) => (await import('./commands/list.js')).list(flags));

  program
    .command('show <name>')
    .description("show a workspace's progress, outcome and settings")
    .option(...JSON_FLAG)
    .action(async (name: string, flags: OutputFlags) =>
      (await import('./commands/show.js')).show(name, flags),
    );

  program
    .command('reset <name>')
    .description('begin a new run: forget counters and claims, keep files and history')
    .option(...JSON_FLAG)
    .action(async (name: string, flags: OutputFlags) =>
      (await import('./commands/reset.js')).reset(name, flags),
    );

  program
    .command('doctor')
    .description('check Node, git, the config and the agent')
    .option(...JSON_FLAG)
    .action(async (flags: OutputFlags) => (await import('./commands/doctor.js')).doctor(flags));

  addOutputFlags(program.command('demo'))
    .description('watch a run with a scripted agent, in about ten seconds')
    .action(async (flags: OutputFlags) => (await import('./commands/demo.js')).demo(flags));

  return program;
}
