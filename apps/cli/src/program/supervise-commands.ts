import type { Command } from 'commander';
import type { AttachFlags } from '../commands/supervise.js';
import type { ControlFlags, ReplayFlags } from '../commands/supervise-control.js';
import { between, listFor, textFor } from '../flags/parse.js';
import { CLAUDE_ONLY, type Definitions, EXIT_CODES, JSON_FLAG, lazy } from './definitions.js';

const HELP = `
In a terminal you use Claude Code as ever, and it is kept going when you are away. Without one it is headless.
Nothing is typed unless the prompt is empty, and no dialog is ever answered.${CLAUDE_ONLY}

${EXIT_CODES}
  In a terminal, the exit code is the client's.`;

const CONFIG_FLAG = ['--config <file>', 'settings, as YAML or JSON', textFor('--config')] as const;
const WHICH_FLAG = [
  '--name <name>',
  'which supervisor, if several are running',
  textFor('--name'),
] as const;

export const superviseCommands: Definitions = {
  supervise(supervise) {
    addSuperviseFlags(supervise)
      .description('keep an interactive Claude Code working until its tasks are done')
      .usage('[options] [-- claude-args...]')
      .argument('[claude-args...]', 'passed to Claude Code')
      .option('--prompt <text>', 'the first message', textFor('--prompt'))
      .option('--headless', 'do not show the client, even in a terminal')
      .addHelpText('after', HELP)
      .action(lazy(async () => (await import('../commands/supervise.js')).superviseHosted));

    // The parent takes the flags that it shares with a subcommand, wherever they stand.
    const attach = addSizeFlags(addSuperviseFlags(supervise.command('attach')))
      .description('supervise a terminal that an expect bridge hosts')
      .requiredOption('--log <file>', "the bridge's log of the terminal", textFor('--log'))
      .requiredOption(
        '--port <number>',
        "the bridge's port on 127.0.0.1",
        between(1, 65_535, '--port', 9999),
      )
      .action(async () =>
        (await import('../commands/supervise.js')).superviseAttached(
          attach.optsWithGlobals<AttachFlags>(),
        ),
      );

    const controls = (): Promise<typeof import('../commands/supervise-control.js')> =>
      import('../commands/supervise-control.js');
    const addControl = (name: string, description: string): Command =>
      supervise
        .command(name)
        .description(description)
        .option(...WHICH_FLAG)
        .option(...JSON_FLAG);
    const flags = (): ControlFlags => supervise.opts();
    addControl('status', 'say what a running supervisor sees').action(async () =>
      (await controls()).superviseStatus(flags()),
    );
    addControl('send', 'type a message, if the prompt is empty')
      .argument('<text...>')
      .action(async (words: string[]) =>
        (await controls()).superviseSend(words.join(' '), flags()),
      );
    addControl('stop', 'end a supervisor, and the client that it hosts').action(async () =>
      (await controls()).superviseStop(flags()),
    );

    const replay = addSizeFlags(supervise.command('replay'))
      .description('run detection over an asciicast or a raw log')
      .argument('<file>')
      .option(...CONFIG_FLAG)
      .option(...JSON_FLAG)
      .action(async (file: string) =>
        (await controls()).superviseReplay(file, replay.optsWithGlobals<ReplayFlags>()),
      );
  },
};

function addSuperviseFlags(command: Command): Command {
  return command
    .option(
      '--tasks <file>',
      'the task list (default: the open one in a spec folder)',
      textFor('--tasks'),
    )
    .option(
      '--check <command>',
      'a command that must pass once every task is ticked (repeatable)',
      listFor('--check'),
    )
    .option(...CONFIG_FLAG)
    .option('--name <name>', 'to run several in one project (default: default)', textFor('--name'))
    .option('--no-keep-awake', 'let the machine sleep')
    .option('-q, --quiet', 'print only alerts and a bad ending')
    .option('--json', 'print one JSON event a line, and do not show the client');
}

function addSizeFlags(command: Command): Command {
  return command
    .option(
      '--cols <number>',
      "the logged terminal's width (default: any up to 400)",
      between(2, 2000, '--cols', 120),
    )
    .option(
      '--rows <number>',
      'its height (default: any up to 150)',
      between(2, 2000, '--rows', 40),
    );
}
