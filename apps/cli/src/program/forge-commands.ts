import type { Command } from 'commander';
import { addOutputFlags } from '../flags/define.js';
import { countFor, durationFor, parseIssueNumber, textFor } from '../flags/parse.js';
import { addRunFlags } from '../flags/run-flags.js';
import { type Definitions, EXIT_CODES, lazy } from './definitions.js';

/** The flags that a forge's commands lack, since their runs always keep one goal, branch and pull request. */
const SETTLED = ['--prompt', '--fresh', '--pr', '--no-pr', '--branch', '--no-branch'];
const OF_ONE_RUN = ['--detach', '--dry-run'];

const HELP = `
The forge is that of the remote "origin". Its token is CLAUDE_ITERATE_FORGE_TOKEN, the forge's usual variable, or gh's.

${EXIT_CODES}`;

export const forgeCommands: Definitions = {
  issue(issue) {
    issue.description('turn issues on GitHub or Gitea into proven pull requests');

    withFlagsOfRun(
      issue.command('run').argument('<number>', 'the issue', parseIssueNumber),
      SETTLED,
    )
      .description('run an issue as a goal, with a pull request that closes it')
      .action(lazy(async () => (await import('../commands/forge.js')).issueRun));

    const watch = issue
      .command('watch')
      .requiredOption(
        '--label <label>',
        'the label by which someone with write access asks for the work',
        textFor('--label'),
      )
      .option(
        '--jobs <number>',
        'work on this many issues at once (default: 1)',
        countFor('--jobs'),
      );
    withFlagsOfRun(addPollFlags(watch), [...SETTLED, ...OF_ONE_RUN])
      .description('run each open issue that has the label, and follow its pull request')
      .action(lazy(async () => (await import('../commands/forge.js')).issueWatch));
  },

  pr(pr) {
    pr.description("look after a run's pull request");
    withFlagsOfRun(addPollFlags(pr.command('follow').argument('<name>', 'the workspace')), [
      ...SETTLED,
      ...OF_ONE_RUN,
    ])
      .description(
        'answer failed CI, reviews and conflicts with proven commits, until it is merged or closed',
      )
      .action(lazy(async () => (await import('../commands/forge.js')).prFollow));
  },
};

function addPollFlags(command: Command): Command {
  return command
    .option('--once', 'do what there is to do now, and end')
    .option(
      '--interval <duration>',
      'the pause between two looks at the forge (default: 30s)',
      durationFor('--interval'),
    )
    .option(
      '--max-rounds <number>',
      "how often one pull request's feedback is answered (default: 5)",
      countFor('--max-rounds', { orZero: true }),
    );
}

function withFlagsOfRun(command: Command, except: string[]): Command {
  const { options } = addOutputFlags(addRunFlags(command.createCommand(), 'goal'));
  for (const option of options.filter(({ long = '' }) => !except.includes(long)))
    command.addOption(option);
  return command.addHelpText('after', HELP);
}
