import { printable } from '@ci/files';
import { IterateError, toIterateError } from '@ci/schema';
import { CommanderError } from 'commander';
import { guessMeaning } from './guess-meaning.js';
import { STDERR } from './output/descriptor.js';
import { chooseColors, printError, printJson } from './output/print.js';

/** What each command was doing, for errors that do not say so themselves. */
const DOING: Record<string, string> = {
  init: 'create workspace',
  list: 'list workspaces',
  show: 'show workspace info',
  reset: 'reset workspace',
};

const SPEAKS_FOR_ITSELF = /^(USAGE|INVALID_(NAME|OPTION)|WORKSPACE_(NOT_FOUND|EXISTS))$/;

/** Says what went wrong and the way out, and gives the exit code. */
export function reportFailure(
  thrown: unknown,
  { command = '', json }: { command?: string; json: boolean },
): number {
  // Commander ends this way after printing help or the version.
  if (thrown instanceof CommanderError && /help|version/.test(thrown.code)) return thrown.exitCode;

  const error =
    thrown instanceof CommanderError ? usageError(thrown, command) : toIterateError(thrown);
  const doing = SPEAKS_FOR_ITSELF.test(error.code) ? undefined : DOING[command];
  const message = doing ? `Failed to ${doing}: ${error.message}` : error.message;
  const { code } = error;
  const hint = guessMeaning(error, process.argv.slice(2)) ?? error.hint;

  const { red } = chooseColors(true, STDERR);
  printError([`${red('✗')} ${printable(message)}`, `  ${printable(hint)}`]);
  if (process.env.CLAUDE_ITERATE_DEBUG && thrown instanceof Error) printError([thrown.stack ?? '']);

  if (
    json &&
    [
      'run',
      'plan run',
      'pipeline run',
      'issue run',
      'resume',
      'supervise',
      'supervise attach',
    ].includes(command)
  ) {
    const time = new Date().toISOString();
    printJson({
      type: 'run.finished',
      time,
      outcome: 'error',
      reason: message,
      hint,
      code,
      costUsd: 0,
      verified: false,
    });
  } else if (json) printJson({ error: { code, message, hint } });
  return code === 'INTERRUPTED' ? 130 : 1;
}

function usageError({ code, message }: CommanderError, command: string): IterateError {
  const help = code === 'commander.unknownCommand' || !command ? '--help' : `${command} --help`;
  const text = message.replace(/^error: (.)/, (_, first: string) => first.toUpperCase());
  return new IterateError('USAGE', text.replace('\n', ' '), {
    hint: `See: claude-iterate ${help}`,
  });
}
