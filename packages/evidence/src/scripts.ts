import { isRecord } from '@ci/schema';

// Parsers for shell lines, package scripts and Makefiles. Nothing here runs them.

const PACKAGE_MANAGERS = ['npm', 'pnpm', 'yarn', 'bun'];
const TASK_RUNNERS = ['turbo', 'nx', 'lerna', 'run-s', 'run-p', 'npm-run-all', 'concurrently'];

const COMMAND = /(?:"[^"]*"|'[^']*'|[^;&|\n()])+/g;
const QUOTED = /"[^"]*"|'[^']*'/g;

/**
 * The words of each command in a shell line. Quoted text may hold more commands, as that of `sh -c`
 * does, but the words after it still belong to the command that it is an argument of.
 */
export function commandsIn(line: string): string[][] {
  const commands = (line.match(COMMAND) ?? []).flatMap((command) => {
    const inner: string[] = [];
    const outer = command.replace(QUOTED, (quoted) => {
      const [first = '', ...rest] = quoted.split(/[;&|\n]+|\$\(/);
      inner.push(...rest);
      return first;
    });
    return [outer, ...inner];
  });
  return commands.map((it) => it.split(/[\s'"()]+/).filter(Boolean)).filter((it) => it.length > 0);
}

/** The fields of a package.json, or no fields if it cannot be parsed. */
export function parseManifest(text = ''): Record<string, unknown> {
  try {
    const manifest: unknown = JSON.parse(text.trim());
    return isRecord(manifest) ? manifest : {};
  } catch {
    return {};
  }
}

export function scriptsOf({ scripts }: Record<string, unknown>): Map<string, string> {
  const entries = Object.entries(isRecord(scripts) ? scripts : {});
  return new Map(entries.flatMap(([name, it]) => (typeof it === 'string' ? [[name, it]] : [])));
}

/**
 * The script names that a command may be asking a package manager to run. A pattern such as
 * `test:*` is matched against `known`.
 */
export function scriptsCalledBy(words: string[], known: string[]): string[] {
  const at = words.findIndex((it) => PACKAGE_MANAGERS.includes(it) || TASK_RUNNERS.includes(it));
  if (at < 0) return [];
  return words.slice(at + 1).flatMap((word) => {
    const name = word === 't' ? 'test' : word.replace(/^npm:/, '');
    const [stem = name, ...stars] = name.split('*');
    if (stars.length > 0) return known.filter((it) => it.startsWith(stem));
    return name.startsWith('-') || name === 'run' ? [] : name;
  });
}

/** A Makefile's rules and variables by name, each with its text. */
export function definitionsIn(makefile = ''): Map<string, string> {
  const definitions = new Map<string, string>();
  const joined = makefile.replace(/\\?\r?\n/g, (end) => (end.startsWith('\\') ? ' ' : '\n'));
  for (const [text, names = ''] of joined.matchAll(/^([^\s#:=][^#:=\n]*)[:=].*(?:\n+\t.*)*/gm))
    for (const name of names.split(/[\s?+]+/).filter(Boolean))
      definitions.set(name, `${definitions.get(name) ?? ''}${text}\n`);
  return definitions;
}
