import type { Command } from 'commander';
import { assert, expect, test, vi } from 'vitest';
import { allCommands } from '../src/program/all-commands.js';
import { EXAMPLES } from '../src/program/examples.js';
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

test.for(Object.entries(EXAMPLES))(
  'the examples of %s are accepted as they are written',
  async ([name, examples]) => {
    for (const example of examples) {
      const program = buildProgram(allCommands);
      const command = name
        .split(' ')
        .reduce<Command | undefined>(
          (it, word) => it?.commands.find((sub) => sub.name() === word),
          program,
        );
      const action = vi.fn<() => void>();
      assert(command, 'There is no such command');
      command.action(action);
      const words = `${name} ${example}`.match(/"[^"]*"|\S+/g) ?? [];
      await program.parseAsync(
        words.map((it) => it.replaceAll('"', '')),
        { from: 'user' },
      );
      expect(action).toHaveBeenCalledOnce();
    }
  },
);
