import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { STDOUT, write } from '../output/descriptor.js';
import { reportFailure } from '../report-failure.js';
import type { Definitions } from './definitions.js';
import { EXAMPLES } from './examples.js';
import { HELP_LAYOUT, listFirstCommands } from './help.js';

/** Runs the command line with these commands, listed in help under their headings. */
export function start(groups: Record<string, Definitions>): void {
  const program = buildProgram(groups, process.argv[2]);
  program.parseAsync().catch((error: unknown) => {
    process.exitCode = reportFailure(error, {
      command: commandIn(program),
      json: process.argv.includes('--json'),
    });
  });
}

/** If `wanted` names a command other than `help`, the rest are not even defined, to save start-up time. */
export function buildProgram(groups: Record<string, Definitions>, wanted = ''): Command {
  const program = new Command('claude-iterate')
    .description(manifest.description)
    .version(manifest.version)
    .exitOverride()
    .configureOutput({ writeOut: (text) => write(STDOUT, text), outputError: () => undefined })
    .configureHelp(HELP_LAYOUT)
    .helpCommand(false);

  const isAlone =
    wanted !== 'help' && Object.values(groups).some((it) => Object.hasOwn(it, wanted));
  for (const [heading, group] of Object.entries(groups)) {
    for (const [name, define] of Object.entries(group)) {
      if (!isAlone || name === wanted) define(program.command(name).helpGroup(heading));
    }
  }
  listFirstCommands(program);
  addExamples(program);
  return program;
}

function addExamples({ commands }: Command, above: string[] = []): void {
  for (const command of commands) {
    const words = [...above, command.name()];
    const lines = EXAMPLES[words.join(' ')]?.map((it) =>
      `  claude-iterate ${words.join(' ')} ${it}`.trimEnd(),
    );
    if (lines) command.addHelpText('after', ['', 'Examples:', ...lines].join('\n'));
    addExamples(command, words);
  }
}

/** The words that name the command that was given, as in `plan run`. */
function commandIn({ args: [first, second], commands }: Command): string | undefined {
  const group = commands.find((command) => command.name() === first);
  return group?.commands.some((command) => command.name() === second)
    ? `${first} ${second}`
    : first;
}
