import { Argument } from 'commander';
import { type Definitions, lazy } from './definitions.js';
import { printHelp } from './help.js';

const SHELLS = ['bash', 'zsh', 'fish', 'powershell'];

const COMPLETION_HELP = `
Add one line to the file that your shell reads when it starts:
  bash: source <(claude-iterate completion bash)    # needs the bash-completion package
  zsh:  source <(claude-iterate completion zsh)     # after compinit
  fish: claude-iterate completion fish | source`;

/** The commands that describe the others. */
export const helpCommands: Definitions = {
  completion: (command) =>
    command
      .addArgument(new Argument('<shell>').choices(SHELLS))
      .description('print a script that completes commands, flags and names in your shell')
      .addHelpText('after', COMPLETION_HELP)
      .action(lazy(async () => (await import('../commands/completion.js')).printCompletionScript)),

  help: (command) =>
    command
      .argument('[command...]')
      .description('show the flags and examples of a command, as in "help plan run"')
      .action((words: string[]) => printHelp(command.parent ?? command, words)),
};
