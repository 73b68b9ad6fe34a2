import { IterateError } from '@ci/schema';
import { type Command, Help, type HelpConfiguration, type Option } from 'commander';
import { HEADINGS } from '../flags/run-flags.js';

/** The commands that a newcomer needs, with summaries that fit one line. */
const FIRST_COMMANDS: Record<string, string> = {
  demo: 'watch a whole run in ten seconds; it needs no key',
  doctor: 'check Node, git, the config and the agent',
  run: 'work on a goal until it is proven done',
  plan: 'work through a plan or a backlog, or draft one',
  show: "show a run's progress and outcome",
  report: 'write the story of a run as one page',
  resume: 'carry on a run that was stopped',
};
const FIRST_HEADING = 'Start here:';

/** These groups are listed first. The rest follow in the order in which they were defined. */
const TOP_HEADINGS = [FIRST_HEADING, HEADINGS.common];

const plain = new Help();

/** A flag and its `--no-` form share one line, and what a newcomer needs comes first. */
export const HELP_LAYOUT: HelpConfiguration = {
  visibleOptions(command) {
    const options = plain.visibleOptions(command);
    return options.flatMap((option) => {
      if (!options.some((it) => it !== option && nameOf(it) === nameOf(option))) return option;
      const flags = option.flags.replace('--', '--[no-]');
      return option.negate ? [] : Object.assign(Object.create(option) as Option, { flags });
    });
  },
  visibleCommands(command) {
    const order = Object.keys(FIRST_COMMANDS);
    const commands = plain.visibleCommands(command);
    if (command.parent) return commands;
    return commands.sort((a, b) => order.indexOf(a.name()) - order.indexOf(b.name()));
  },
  subcommandTerm: (command) => plain.subcommandTerm(command).replace(' [options]', ''),
  groupItems(all, visible, headingOf) {
    const groups = [...plain.groupItems(all, visible, headingOf)];
    const isTop = ([heading]: [string, unknown]): number => Number(TOP_HEADINGS.includes(heading));
    return new Map(groups.sort((a, b) => isTop(b) - isTop(a)));
  },
};

/** Moves the commands that a newcomer needs under a heading of their own. */
export function listFirstCommands(program: Command): void {
  for (const command of program.commands) {
    const summary = FIRST_COMMANDS[command.name()];
    if (summary) command.helpGroup(FIRST_HEADING).summary(summary);
  }
}

/** Prints the help of the command that the words name, as in `plan run`. */
export function printHelp(program: Command, words: string[]): void {
  const command = findCommand(program, words);
  if (command) return command.outputHelp();
  throw new IterateError('USAGE', `There is no command '${words.join(' ')}'`, {
    hint: 'See: claude-iterate --help',
  });
}

/** The command that the words name. With no words, that is the program itself. */
export function findCommand(program: Command, words: string[]): Command | undefined {
  return words.reduce<Command | undefined>(
    (parent, word) => parent?.commands.find((it) => it.name() === word),
    program,
  );
}

function nameOf(option: Option): string {
  return option.name().replace(/^no-/, '');
}
