import { printable } from '@ci/files';
import { IterateError, toIterateError } from '@ci/schema';
import { CommanderError } from 'commander';
import { EXIT_CODE_OF } from './exit-codes.js';
import { STDERR } from './output/descriptor.js';
import { chooseColors, printError, printJson } from './output/print.js';
import { suggestCorrection } from './suggest-correction.js';

/** What each command was doing, for errors that do not say so themselves. */
const ACTION_OF_COMMAND: Record<string, string> = {
  init: 'create workspace',
  list: 'list workspaces',
  show: 'show workspace info',
  reset: 'reset workspace',
};

const SELF_EXPLANATORY_CODES = /^(USAGE|INVALID_(NAME|OPTION)|WORKSPACE_(NOT_FOUND|EXISTS))$/;

/** With `--json` these commands print a stream of events, so their error is an event too. */
const EVENT_STREAM_COMMANDS = [
  'run',
  'plan run',
  'pipeline run',
  'issue run',
  'resume',
  'supervise',
  'supervise attach',
];

/** Prints an error and its hint, and returns the exit code. */
export function reportFailure(
  thrown: unknown,
  { command = '', json }: { command?: string; json: boolean },
): number {
  // Commander also throws after it has printed the help or the version.
  if (thrown instanceof CommanderError && /help|version/.test(thrown.code)) return thrown.exitCode;

  const error =
    thrown instanceof CommanderError ? usageError(thrown, command) : toIterateError(thrown);
  const action = SELF_EXPLANATORY_CODES.test(error.code) ? undefined : ACTION_OF_COMMAND[command];
  const message = action ? `Failed to ${action}: ${error.message}` : error.message;
  const { code } = error;
  const isUnknownWord =
    thrown instanceof CommanderError && thrown.code.startsWith('commander.unknown');
  const hint = suggestCorrection(error, process.argv.slice(2), isUnknownWord) ?? error.hint;

  const { red } = chooseColors(true, STDERR);
  printError([`${red('✗')} ${printable(message)}`, `  ${printable(hint)}`]);
  if (process.env.CLAUDE_ITERATE_DEBUG && thrown instanceof Error) printError([thrown.stack ?? '']);

  if (json && EVENT_STREAM_COMMANDS.includes(command)) {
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
  return code === 'INTERRUPTED' ? EXIT_CODE_OF.interrupted : EXIT_CODE_OF.error;
}

function usageError({ code, message }: CommanderError, command: string): IterateError {
  const help = code === 'commander.unknownCommand' || !command ? '--help' : `${command} --help`;
  const text = message.replace(/^error: (.)/, (_, first: string) => first.toUpperCase());
  return new IterateError('USAGE', text.replace('\n', ' '), {
    hint: `See: claude-iterate ${help}`,
  });
}
