import { type Complete, script } from '@bomb.sh/tab';
import tab from '@bomb.sh/tab/commander';
import { configKeys, defineAgents, OUTPUT_LEVELS } from '@ci/schema/internal';
import { listTemplates, openProject, type Project } from '@ci/workspace';
import { readSnapshots } from '@ci/workspace/internal';
import type { Command } from 'commander';
import { print } from '../output/print.js';
import { findCommand } from '../program/help.js';

type Completer = (complete: Complete) => void;

/** The argument of each command that names something to be created, for which there is nothing to suggest. */
const NEW_NAMES: Record<string, string> = {
  init: 'name',
  'template save': 'name',
  'template use': 'workspace',
  'archive restore': 'name',
};

/** Prints the script that makes a shell ask `claude-iterate complete` for its suggestions. */
export function printCompletionScript(shell: string): void {
  script(shell, 'claude-iterate', 'claude-iterate');
  // Without this, bash offers no files where we leave them to it.
  if (shell === 'bash') print(['compopt -o default claude-iterate']);
}

/** Prints the suggestions for the last of the words that have been typed. */
export function complete(program: Command, words: string[]): void {
  const root = tab(program);
  root.commands.delete('complete');
  for (const [name, command] of root.commands) {
    for (const argument of command.arguments.values())
      argument.handler ??=
        name === 'help' ? commandCompleter(program, words) : argumentCompleter(name, argument.name);
    const defined = findCommand(program, name.split(' '))?.options ?? [];
    for (const { flags, long = '', negate, description } of defined) {
      // The library takes the flags from help, which has no line for a --no- form.
      if (negate) command.option(long.slice(2), description);
      const option = command.options.get(long.slice(2));
      if (!option) continue;
      if (/<(file|dir|glob)>/.test(flags)) option.handler = leaveToShell;
      else if (flags.endsWith('--workspace <name>')) option.handler = completeWorkspaces;
      else if (long === '--output') option.handler = completeOutputLevels;
      else if (/<(names|list)>/.test(flags)) option.handler = completeAgents;
    }
  }
  root.parse(words);
}

function argumentCompleter(command: string, argument: string): Completer | undefined {
  if (argument === 'file') return leaveToShell;
  if (argument === 'key') return completeKeys;
  if (argument === NEW_NAMES[command]) return undefined;
  if (argument === 'name' && command.startsWith('template ')) return completeTemplates;
  return argument === 'name' || argument === 'workspace' ? completeWorkspaces : undefined;
}

/** Suggests the next word of a command's name, after `help` and the words that are complete. */
function commandCompleter(program: Command, words: string[]): Completer {
  return (suggest) => {
    const parent = findCommand(program, words.slice(1, -1));
    for (const command of parent?.commands ?? [])
      if (command.name() !== 'complete') suggest(command.name(), command.description());
  };
}

function completeWorkspaces(suggest: Complete): void {
  for (const { name } of readSnapshots(project())) suggest(name, 'workspace');
}

function completeTemplates(suggest: Complete): void {
  for (const { name } of listTemplates(project())) suggest(name, 'template');
}

function completeOutputLevels(suggest: Complete): void {
  for (const level of OUTPUT_LEVELS) suggest(level, 'output level');
}

function completeAgents(suggest: Complete): void {
  for (const name of defineAgents(project().config).keys()) suggest(name, 'agent');
}

function completeKeys(suggest: Complete): void {
  for (const { key, description } of configKeys()) suggest(key, description);
}

/** The library always ends by telling the shell to offer no files. Directive 0 lets the shell offer them. */
function leaveToShell(): void {
  print([':0']);
  process.exit(0);
}

/** Unlike `currentProject`, this prints no warnings into the line that is being typed. */
function project(): Project {
  return openProject({ cwd: process.cwd(), env: process.env });
}
