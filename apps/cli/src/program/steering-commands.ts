import { Option } from 'commander';
import { addOutputFlags } from '../flags/define.js';
import { between, durationFor, textFor } from '../flags/parse.js';
import { addRunFlags } from '../flags/run-flags.js';
import { type Definitions, FORCE_FLAG, JSON_FLAG, lazy } from './definitions.js';

export const steeringCommands: Definitions = {
  logs: (command) =>
    command
      .argument('<name>')
      .description("print the log of a workspace's latest start")
      .option('-f, --follow', 'keep printing until the run ends')
      .option('--all', 'begin with the logs of earlier starts')
      .option('-v, --verbose', 'include the prompts, and all of the output that the log has')
      .option('--json', "print the journal's events instead, one a line")
      .action(lazy(async () => (await import('../commands/logs.js')).logs)),

  wait: (command) =>
    command
      .argument('<name>')
      .description('wait for a run to end, print its summary, and exit with its code')
      .option(
        '--timeout <duration>',
        'give up with exit code 5; the run goes on',
        durationFor('--timeout', { orZero: true }),
      )
      .option(...JSON_FLAG)
      .action(lazy(async () => (await import('../commands/wait.js')).wait)),

  diff: (command) =>
    command
      .argument('<name>')
      .description("print a run's net change, as a patch that git apply takes")
      .option(...JSON_FLAG)
      .action(lazy(async () => (await import('../commands/diff.js')).diff)),

  report: (command) =>
    command
      .argument('<name>')
      .description('write the story of a run as one HTML file, or as Markdown')
      .addOption(
        new Option('--format <format>', 'markdown suits a pull request (default: html)').choices([
          'html',
          'markdown',
        ]),
      )
      .option(
        '-o, --out <file>',
        'where to write it, or - to print it (default: in the workspace)',
        textFor('--out'),
      )
      .option(...JSON_FLAG)
      .action(lazy(async () => (await import('../commands/report.js')).report)),

  dashboard: (command) =>
    command
      .description("watch and steer the project's runs in a browser")
      .option(
        '--port <number>',
        'on 127.0.0.1; 0 picks a free one (default: 4680)',
        between(0, 65_535, '--port', 4680),
      )
      .option(...JSON_FLAG)
      .action(lazy(async () => (await import('../commands/dashboard.js')).dashboard)),

  tell: (command) =>
    command
      .argument('<name>')
      .argument('<text>')
      // A note may begin with a dash.
      .allowUnknownOption()
      .description('leave the agents a note, or answer a blocked run')
      .option('--step <id>', 'give it to this phase or step alone', textFor('--step'))
      .option('--now', 'restart the agents that are at work with it')
      .option(...JSON_FLAG)
      .action(lazy(async () => (await import('../commands/tell.js')).tell)),

  pause: (command) =>
    command
      .argument('<name>')
      .description('hold a run once the agents that are at work have finished')
      .option(...JSON_FLAG)
      .action(lazy(async () => (await import('../commands/pause.js')).pause)),

  resume: (command) =>
    addOutputFlags(addRunFlags(command.argument('<name>'), 'goal', 'plan', 'pipeline'))
      .description('carry on a paused, stopped or crashed run with the options that it had')
      .action(lazy(async () => (await import('../commands/resume.js')).resume)),

  stop: (command) =>
    command
      .argument('<name>')
      .description('stop a run now; it can be resumed')
      .option(...JSON_FLAG)
      .action(lazy(async () => (await import('../commands/stop.js')).stop)),

  undo: (command) =>
    command
      .argument('<name>')
      .description('return the files that the run changed to how they were')
      .option(
        '--to <point>',
        'to how they were after this iteration, or the phase with this id (default: start)',
        textFor('--to'),
      )
      .option(
        '--keep-edited',
        'leave files that were edited since as they are, instead of refusing',
      )
      .addOption(new Option('--overwrite-edited', 'undo those files too').conflicts('keepEdited'))
      .option(...FORCE_FLAG)
      .option(...JSON_FLAG)
      .action(lazy(async () => (await import('../commands/undo.js')).undo)),
};
