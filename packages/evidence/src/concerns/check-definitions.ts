import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Concern } from '@ci/schema';
import type { Change, FileChange } from '../change.js';
import {
  commandsIn,
  definitionsIn,
  parseManifest,
  scriptsCalledBy,
  scriptsOf,
} from '../scripts.js';

/** What the checks ran before the work, as far as reading their commands can tell. */
interface Definitions {
  words: Set<string>;
  /** The files that are run as scripts. */
  files: Set<string>;
  scripts: Set<string>;
  /** The names of Make's rules and variables. */
  targets: Set<string>;
}

interface ToolConfig {
  file: RegExp;
  /** Matches the tools that read the file. */
  tool: RegExp;
  /** Matches the parts that matter, if the file holds other settings too. */
  part?: RegExp;
}

const ANY = /./;
const JS_TESTS = /^(vitest|jest|mocha|ava|tap|karma|playwright|turbo|nx|lerna|-r|--workspaces)$/;

const CONFIGS: ToolConfig[] = [
  {
    file: /^((vitest|jest|ava|playwright)\.(config|workspace)|karma\.conf|\.mocharc)\b/,
    tool: JS_TESTS,
  },
  { file: /^vite\.config\./, tool: JS_TESTS, part: /\btest\s*:[^]*/g },
  { file: /^\.(nycrc|c8rc)/, tool: /^(nyc|c8)$/ },
  { file: /^\.npmrc$/, tool: /^p?npm$/, part: /^(script-shell|node-options|if-present).*/gm },
  { file: /^bunfig\.toml$/, tool: /^bun$/ },
  { file: /^tsconfig.*\.json$/, tool: /^(vue-)?tsc$/ },
  { file: /^(eslint\.config\.|\.eslint(rc|ignore))/, tool: /^eslint$/ },
  { file: /^biome\.jsonc?$/, tool: /^biome$/ },
  { file: /^(\.?pytest\.(ini|toml)|tox\.ini|noxfile\.py)$/, tool: /^(pytest|tox|nox)$/ },
  {
    file: /^(pyproject\.toml|setup\.cfg)$/,
    tool: /^(pytest|tox|ruff|mypy)$/,
    part: /^\[tool[.:](pytest|tox|ruff|mypy).*(\r?\n[^[\r\n].*|\r?\n(?=\r?\n))*/gm,
  },
  { file: /^\.?(ruff\.toml|mypy\.ini)$/, tool: /^(ruff|mypy)$/ },
  { file: /^Cargo\.toml$/, tool: /^cargo$/, part: /^(autotests|(doc)?test|harness) *= *false/gm },
  {
    file: /^pom\.xml$/,
    tool: /^mvnw?$/,
    part: /<(skipTests|maven\.test\.\w+|testFailureIgnore)>[^<]*|maven-surefire-plugin[^]*?<\/plugin>/g,
  },
  {
    file: /^build\.gradle(\.kts)?$/,
    tool: /^gradlew?$/,
    part: /^(tasks\.)?(test|named\S*test\S*|withType\S*Test\S*)(\..*| *\{[^]*?^\})/gm,
  },
  { file: /^(\.rspec|phpunit\.xml(\.dist)?)$/, tool: ANY },
];

/** The keys of package.json that configure the tool of that name. */
const MANIFEST_KEYS = ['jest', 'mocha', 'ava', 'tap', 'nyc', 'c8'];

const INTERPRETER = /^((ba|z|da)?sh|node|tsx|bun|python[\d.]*|ruby|perl|source|\.)$/;
const PREAMBLE = /^(\w+=.*|[@-]|exec|env|time|timeout|npx|\d+[smh]?)$/;
const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];
const MAX_LINES = 200;

/** Follows the checks through package scripts, Makefiles and shell scripts, as those were before the work. */
export async function traceChecks(
  checks: string[],
  before: Change['before'],
): Promise<Definitions> {
  const found: Definitions = {
    words: new Set(),
    files: new Set(),
    scripts: new Set(),
    targets: new Set(),
  };
  const queue = checks.map((line) => ({ line, folder: '.' }));
  const seen = new Set<string>();
  function follow(line: string | undefined, folder: string): void {
    if (line && !seen.has(`${folder} ${line}`) && seen.size < MAX_LINES)
      queue.push({ line, folder });
    seen.add(`${folder} ${line}`);
  }

  async function followScripts(words: string[], folder: string): Promise<void> {
    if (scriptsCalledBy(words, []).length === 0) return;
    const scripts = scriptsOf(parseManifest(await before(join(folder, 'package.json'))));
    for (const name of scriptsCalledBy(words, [...scripts.keys()])) {
      found.scripts.add(name);
      for (const prefix of ['pre', '', 'post']) follow(scripts.get(prefix + name), folder);
    }
  }

  async function followMake(args: string[], folder: string): Promise<void> {
    const texts = await Promise.all(MAKEFILES.map((name) => before(join(folder, name))));
    const definitions = definitionsIn(texts.find(Boolean));
    const asked = args.filter((it) => definitions.has(it));
    const names = new Set([...(asked.length > 0 ? [] : ['all']), ...args]);
    for (const name of names) {
      const text = definitions.get(name) ?? '';
      found.targets.add(name);
      for (const [word] of text.matchAll(/[\w.-]+/g)) if (definitions.has(word)) names.add(word);
      follow(text.match(/(?<=^\t[@-]*)[^@-].*/gm)?.join('\n'), folder);
    }
  }

  for (const entry of queue) {
    let { folder } = entry;
    for (const command of commandsIn(entry.line)) {
      const words = command.slice(
        Math.max(
          0,
          command.findIndex((it) => !PREAMBLE.test(it)),
        ),
      );
      const [program = '', ...args] = words;
      for (const word of words) found.words.add(basename(word));
      if (program === 'cd') folder = join(folder, args[0] ?? '');
      if (program === 'make') await followMake(args, folder);
      await followScripts(words, folder);
      const script = scriptRunBy(program, args);
      if (!script) continue;
      found.files.add(join(folder, script));
      if (program.endsWith('sh') || program === script)
        follow(await before(join(folder, script)), folder);
    }
  }
  return found;
}

/** Whether a change to this file could change what the checks are. */
export function mayDefineChecks(path: string, { files }: Definitions): boolean {
  const name = basename(path);
  return (
    files.has(path) ||
    isHelper(path, files) ||
    name === 'package.json' ||
    MAKEFILES.includes(name) ||
    CONFIGS.some(({ file }) => file.test(name))
  );
}

/**
 * Undefined unless the change to this file alters what a check runs. A definition that did not exist
 * before cannot have been weakened, and so raises no concern. Pure.
 */
export function findChangedDefinition(
  change: FileChange,
  found: Definitions,
): { concern?: Concern } | undefined {
  const changed = describeChanged(change, found);
  if (!changed || changed.isNew) return changed && {};
  const verb =
    change.after === undefined ? 'deleted' : change.before === undefined ? 'added' : 'edited';
  const message = `${changed.what} was ${verb}`;
  return { concern: { kind: 'check-changed', path: change.path, message } };
}

interface Changed {
  what: string;
  isNew?: boolean;
}

function describeChanged(
  { path, before, after }: FileChange,
  found: Definitions,
): Changed | undefined {
  const name = basename(path);
  if (found.files.has(path))
    return { what: 'The script that a check runs', isNew: before === undefined };
  if (before !== undefined && isHelper(path, found.files))
    return { what: 'A file beside the script that a check runs' };
  if (name === 'package.json')
    return describeManifest(parseManifest(before), parseManifest(after), found);
  if (MAKEFILES.includes(name)) {
    const [was, is] = [definitionsIn(before), definitionsIn(after)];
    const targets = [...found.targets].filter((it) => was.get(it) !== is.get(it));
    const target = targets.find((it) => was.has(it)) ?? targets[0];
    return target
      ? { what: `"${target}", which a check uses,`, isNew: !was.has(target) }
      : undefined;
  }
  const config = CONFIGS.find(({ file }) => file.test(name));
  if (!config || ![...found.words].some((word) => config.tool.test(word))) return undefined;
  const partOf = (text = ''): string =>
    config.part ? (text.match(config.part) ?? []).join().trim() : text;
  return partOf(before) === partOf(after)
    ? undefined
    : { what: 'The config of a tool that a check runs' };
}

function describeManifest(
  before: Record<string, unknown>,
  after: Record<string, unknown>,
  found: Definitions,
): Changed | undefined {
  const [was, is] = [scriptsOf(before), scriptsOf(after)];
  const differs = (name: string): boolean => was.get(name) !== is.get(name);
  const script = [...found.scripts]
    .filter((name) => was.has(name))
    .flatMap((name) => [name, `pre${name}`, `post${name}`])
    .find(differs);
  if (script) return { what: `The script "${script}", which a check runs,` };
  const key = MANIFEST_KEYS.find(
    (it) => found.words.has(it) && !isDeepStrictEqual(before[it], after[it]),
  );
  if (key) return { what: `The config of ${key}, which a check runs,` };
  return [...found.scripts].some(differs) ? { what: 'A script', isNew: true } : undefined;
}

/**
 * The script in `./check.sh` or `node check.js`. After `--test` or `-m`, a file is only the tool's
 * input, and not a script.
 */
function scriptRunBy(program: string, args: string[]): string | undefined {
  if (!INTERPRETER.test(basename(program)))
    return program.includes('/') && !program.startsWith('/') ? program : undefined;
  const isShell = program.endsWith('sh');
  const at = args.findIndex(
    (it, index) => !it.startsWith('-') && !(isShell && /^-\w*o$/.test(args[index - 1] ?? '')),
  );
  const hasNoScript = args
    .slice(0, at + 1)
    .some((it) => /^(--test|-[cemp]|--check|test|run)$/.test(it) && !(isShell && it === '-e'));
  return hasNoScript ? undefined : args[at];
}

/** A script in a folder of scripts may load its neighbours, which cannot be followed. */
function isHelper(path: string, scripts: Set<string>): boolean {
  const folder = /^(.*\/)?(scripts?|\.?ci|tools)\//.exec(path)?.[0];
  return folder !== undefined && [...scripts].some((it) => it.startsWith(folder));
}
