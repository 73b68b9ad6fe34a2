import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Command, CommanderError } from 'commander';
import { parse as parseShell } from 'shell-quote';
import { expect, test } from 'vitest';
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

/** Parses a command line with the real definitions. Gives the command that it would have run. */
async function parse(words: string[]): Promise<string | undefined> {
  const program = buildProgram(allCommands);
  let ran: string | undefined;
  const disarm = (command: Command, name: string): void => {
    command.configureOutput({ writeOut: () => undefined });
    if (command !== program) command.action(() => void (ran = name));
    for (const it of command.commands) disarm(it, `${name} ${it.name()}`.trim());
  };
  disarm(program, '');
  await program.parseAsync(words, { from: 'user' }).catch((error: CommanderError) => {
    if (error.exitCode !== 0) throw error;
    ran = 'help';
  });
  return ran;
}

/** The words of a shell command, up to its first operator or comment. */
function wordsOf(line: string): string[] {
  const tokens = parseShell(line, (name) => `$${name}`);
  const words = tokens.map((it) =>
    typeof it === 'string' ? it : 'pattern' in it ? it.pattern : undefined,
  );
  return words.slice(
    0,
    words.includes(undefined) ? words.indexOf(undefined) : undefined,
  ) as string[];
}

test.for(Object.entries(EXAMPLES))(
  'the examples of %s are accepted as they are written',
  async ([name, examples]) => {
    for (const example of examples) expect(await parse(wordsOf(`${name} ${example}`))).toBe(name);
  },
);

const ROOT = join(import.meta.dirname, '../../..');
const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  'apps/cli/README.md',
  'examples/github-actions.yml',
  ...readdirSync(join(ROOT, 'plugin/skills')).map((it) => `plugin/skills/${it}/SKILL.md`),
  ...readdirSync(join(ROOT, 'docs')).flatMap((it) => (it.endsWith('.md') ? `docs/${it}` : [])),
];

/** Each command on a page: in inline code, on a line of its own, or after a prompt or a hint's colon. */
function commandsIn(page: string): string[] {
  const text = readFileSync(join(ROOT, page), 'utf8').replace(/ \\\n\s*/g, ' ');
  const found = text.matchAll(
    /`claude-iterate ([^`]+)`|(?:^\s*|\$ |: |Next +)claude-iterate (.+)/gm,
  );
  return [...found].map(([, inline, line = '']) =>
    // A placeholder, such as <name>, stands for one word.
    (inline ?? line.replace(/`.*/, '')).replace(/<\w[\w-]*>/g, '1'),
  );
}

test('every command in the docs is accepted as it is written', async () => {
  const commands = PAGES.flatMap((page) => commandsIn(page).map((line) => ({ page, line })));
  const refused: string[] = [];
  for (const { page, line } of commands) {
    await parse(wordsOf(line)).catch((error: Error) =>
      refused.push(`${page}: ${line}: ${error.message}`),
    );
  }
  expect(commands.length).toBeGreaterThan(80);
  expect(refused).toEqual([]);
});

test('every flag that the reference names exists', () => {
  const flagsOf = (command: Command): unknown[] => [
    ...command.options.map(({ long }) => long),
    ...command.commands.flatMap(flagsOf),
  ];
  const known = new Set([...flagsOf(buildProgram(allCommands)), '--help']);
  const unknown = ['docs/commands.md', 'README.md'].flatMap((page) =>
    [...readFileSync(join(ROOT, page), 'utf8').matchAll(/`(--[a-z-]+[a-z])[ `]/g)]
      .map(([, flag]) => flag)
      .filter((flag) => !known.has(flag)),
  );
  expect(unknown).toEqual([]);
});
