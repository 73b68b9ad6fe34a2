import { addOutputFlags } from '../flags/define.js';
import { durationFor, textFor } from '../flags/parse.js';
import { addRunFlags, rootOption } from '../flags/run-flags.js';
import { type Definitions, EXIT_CODES, FORCE_FLAG, JSON_FLAG, lazy } from './definitions.js';

const RUN_HELP = `
A pipeline is YAML:

  steps:
    - id: survey
      workspace: { mount: [{ source: ./, target: /src }] }
      exec: { type: prompt, source: "List what {{ input }} would touch" }
      output_artifacts: [{ name: survey, path: output/survey.md }]

The same command carries on an unfinished run. After a finished one, it begins another.

${EXIT_CODES}`;

export const pipelineCommands: Definitions = {
  pipeline(pipeline) {
    pipeline.description('run personas in sandboxes of their own, and clean up after them');

    const run = pipeline
      .command('run')
      .argument('<file>')
      .option('--name <name>', 'the workspace (default: named after the file)', textFor('--name'));
    addOutputFlags(addRunFlags(run, 'pipeline'))
      .description("run a pipeline's steps until each has met its contract")
      .addHelpText('after', RUN_HELP)
      .action(lazy(async () => (await import('../commands/run.js')).pipelineRun));

    pipeline
      .command('list')
      .addOption(rootOption())
      .description('list runs, with the disk that their folders take')
      .option(...JSON_FLAG)
      .action(lazy(async () => (await import('../commands/pipeline-runs.js')).pipelineList));

    pipeline
      .command('clean')
      .addOption(rootOption())
      .description("remove runs' folders; their stored artifacts stay")
      .option('--pipeline-id <id>', 'of this run', textFor('--pipeline-id'))
      .option(
        '--older-than <duration>',
        'of runs unused for this long, such as 7d',
        durationFor('--older-than', { orZero: true }),
      )
      .option('--all', 'of every run that "pipeline list" shows')
      .option('--dry-run', 'say what would be removed')
      .option(...FORCE_FLAG)
      .option(...JSON_FLAG)
      .action(lazy(async () => (await import('../commands/pipeline-runs.js')).pipelineClean));
  },
};
