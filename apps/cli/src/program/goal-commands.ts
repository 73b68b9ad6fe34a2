import { DEPTHS } from '@ci/schema/internal';
import { addOutputFlags } from '../flags/define.js';
import { agentsFor, choiceFor, listFor, textFor } from '../flags/parse.js';
import { addRunFlags } from '../flags/run-flags.js';
import { CLAUDE_ONLY, type Definitions, JSON_FLAG, lazy, RUN_NOTES } from './definitions.js';

const VERDICT_HELP = '\nIt exits with 0 on a pass, 2 on a fail, and 1 if there is no verdict.';
const MODEL_FLAG = ['--model <model>', 'the model that judges', textFor('--model')] as const;
const REVIEWER_FLAG = [
  '--reviewer <names>',
  'who judges, in order of preference',
  agentsFor('--reviewer'),
] as const;

export const goalCommands: Definitions = {
  run: (command) =>
    addOutputFlags(
      addRunFlags(
        command.argument('[name]', 'the workspace (default: named after the prompt)'),
        'goal',
      ),
    )
      .description('work on a goal until checks and a review prove it done')
      .addHelpText('after', `\n${RUN_NOTES}`)
      .action(lazy(async () => (await import('../commands/run.js')).run)),

  setup: (command) =>
    command
      .argument('<name>')
      .description('have Claude Code interview you and write the instructions')
      .addHelpText('after', CLAUDE_ONLY)
      .action(async (name: string) => (await import('../commands/setup.js')).setup(name, 'setup')),

  edit: (command) =>
    command
      .argument('<name>')
      .description('revise the instructions with Claude Code')
      .addHelpText('after', CLAUDE_ONLY)
      .action(async (name: string) => (await import('../commands/setup.js')).setup(name, 'edit')),

  validate: (command) =>
    command
      .argument('<name>')
      .description('judge whether the instructions can be carried out and checked unattended')
      .option(...REVIEWER_FLAG)
      .option(...MODEL_FLAG)
      .option(...JSON_FLAG)
      .addHelpText('after', VERDICT_HELP)
      .action(lazy(async () => (await import('../commands/validate.js')).validate)),

  verify: (command) =>
    command
      .argument('<name>')
      .description('run the checks and the review now, and write the report')
      .option(
        '--depth <depth>',
        'how far the reviewer looks: quick, standard or deep',
        choiceFor('--depth', DEPTHS),
      )
      .option(
        '--check <command>',
        "run this instead of the workspace's checks (repeatable)",
        listFor('--check'),
      )
      .option('--report-path <file>', 'write the report here', textFor('--report-path'))
      .option('--show-report', 'print the report')
      .option(
        '--accept-changes',
        'verify although checks or protected files changed while an agent ran',
      )
      .option(...REVIEWER_FLAG)
      .option(...MODEL_FLAG)
      .option(...JSON_FLAG)
      .addHelpText('after', VERDICT_HELP)
      .action(lazy(async () => (await import('../commands/verify.js')).verify)),
};
