import type { Command } from 'commander';
import { expect, test } from 'vitest';
import { allCommands } from '../src/program/all-commands.js';
import { buildProgram } from '../src/program/start.js';

function usageOf(command: Command, above: string[] = []): string[] {
  const names = [...above, command.name()];
  const words = command.registeredArguments.map((it) => {
    const name = it.name() + (it.variadic ? '...' : '');
    return it.required ? `<${name}>` : `[${name}]`;
  });
  const flags = command.options
    .filter((it) => !it.hidden)
    .map((it) => `  ${it.flags}${it.mandatory ? ' (required)' : ''}`);
  return [
    [[...names, ...words].join(' '), ...flags.sort()].join('\n'),
    ...command.commands.flatMap((it) => usageOf(it, names)),
  ];
}

test('the commands and flags are those that have been promised', async () => {
  await expect(`${usageOf(buildProgram(allCommands)).sort().join('\n\n')}\n`).toMatchFileSnapshot(
    '../api/commands.txt',
  );
});
