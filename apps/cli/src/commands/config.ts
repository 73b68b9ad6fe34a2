import { oneLine } from '@ci/files';
import { MASK, secretsOf } from '@ci/files/internal';
import { configJsonSchema, IterateError } from '@ci/schema';
import { configKeys } from '@ci/schema/internal';
import {
  type Level,
  type ProjectPlace,
  readSettings,
  type Setting,
  writeSetting,
} from '@ci/workspace';
import {
  findKey,
  findProject,
  readProject,
  readSnapshot,
  workspacePath,
} from '@ci/workspace/internal';
import { parseConfigValue } from '../flags/config-value.js';
import { type Lines, print, printJson, printWarnings } from '../output/print.js';

interface ConfigFlags {
  global?: boolean;
  workspace?: string;
  list?: boolean;
  keys?: boolean;
  schema?: boolean;
  add?: string[];
  remove?: string[];
  unset?: boolean;
  json?: boolean;
}

export async function config(
  key: string | undefined,
  text: string | undefined,
  flags: ConfigFlags,
): Promise<void> {
  const changes = [text !== undefined, flags.unset, flags.add ?? flags.remove].filter(
    Boolean,
  ).length;
  if (changes > 1) throw usage('Give a value, or --add and --remove, or --unset, but not several');
  if (changes > 0 && key === undefined) throw usage('Name the key to change');
  if (key !== undefined && (flags.list || flags.keys || flags.schema))
    throw usage('--list, --keys and --schema take no key');
  if (flags.schema) return print([JSON.stringify(configJsonSchema(), null, 2)]);
  if (flags.keys) return flags.json ? printJson(configKeys()) : print(keyLines());

  const place = findProject({ cwd: process.cwd(), env: process.env });
  const level = levelOf(place, flags);
  if (key === undefined) return list(place, level, flags);
  if (changes > 0) return change(place, level, key, text, flags);
  const setting = masked(read(place, level, key));
  if (flags.json) printJson(setting);
  else print([`${key} = ${describe(setting)}${setting.file ? ` ${oneLine(setting.file)}` : ''}`]);
}

function levelOf(place: ProjectPlace, { global, workspace: name }: ConfigFlags): Level {
  if (name === undefined) return global ? 'user' : 'project';
  return readSnapshot({ name, path: workspacePath(readProject(place), name) });
}

function read(place: ProjectPlace, level: Level, key: string): Setting {
  findKey(key, level);
  return (
    readSettings(place, level).find((it) => it.key === key) ?? {
      key,
      value: undefined,
      source: 'default',
    }
  );
}

function list(place: ProjectPlace, level: Level, { json }: ConfigFlags): void {
  const settings = readSettings(place, level).map(masked);
  if (level !== 'user') printWarnings(readProject(place).warnings);
  if (json) return printJson(settings);
  const files = new Map(settings.flatMap(({ source, file }) => (file ? [[source, file]] : [])));
  print([
    ...settings.map((setting) => `${setting.key} = ${describe(setting)}`),
    files.size > 0 && '',
    ...Array.from(files, ([source, file]) => `${source}: ${oneLine(file)}`),
  ]);
}

async function change(
  place: ProjectPlace,
  level: Level,
  key: string,
  text: string | undefined,
  flags: ConfigFlags,
): Promise<void> {
  const given = text === undefined ? undefined : parseConfigValue(findKey(key, level), text);
  const value = flags.add || flags.remove ? editList(read(place, level, key), flags) : given;
  const file = await writeSetting(place, level, key, value);

  const source = typeof level === 'object' ? 'workspace' : level;
  const setting = masked({ key, value, source, file });
  if (isSecret({ key, value }) && level === 'project') {
    printWarnings([
      `The ${key === 'notifyToken' ? 'token' : 'secret'} is now in a file that is usually committed. --global keeps it to yourself.`,
    ]);
  }
  if (flags.json) printJson(setting);
  else
    print([
      `✓ ${value === undefined ? `Unset ${key}  (${source})` : `Set ${key} = ${describe(setting)}`} ${oneLine(file)}`,
    ]);
}

/** The edit starts from the list in force, so that adding a check does not drop those that were inherited. */
function editList(
  { key, value = key.endsWith('.args') ? [] : undefined }: Setting,
  { add = [], remove = [] }: ConfigFlags,
): string[] {
  if (!Array.isArray(value))
    throw usage(`${key} is not a list, so it takes a value instead of --add or --remove`);
  const items = value as string[];
  const absent = remove.find((item) => !items.includes(item));
  if (absent !== undefined) {
    throw new IterateError('USAGE', `${key} does not hold '${absent}'`, {
      hint: `It is ${JSON.stringify(items)}`,
    });
  }
  // Arguments may rightly repeat. A check or a rule need be there only once.
  const fresh = key.endsWith('.args') ? add : add.filter((item) => !items.includes(item));
  return [...items.filter((item) => !remove.includes(item)), ...fresh];
}

function keyLines(): Lines {
  return configKeys().flatMap(({ key, type, choices, default: fallback, description, only }) => {
    const facts = [
      choices ? `${type === 'list' ? 'list of ' : ''}${choices.join(' | ')}` : type,
      ...(fallback === undefined ? [] : [`default ${JSON.stringify(fallback)}`]),
      ...(only === 'workspace' ? ['with --workspace only'] : []),
    ];
    return [`${key}  (${facts.join('; ')})`, `    ${description}`];
  });
}

function masked(setting: Setting): Setting {
  const { value = null } = setting;
  return { ...setting, value: isSecret(setting) ? MASK : value };
}

function isSecret({ key, value }: Pick<Setting, 'key' | 'value'>): boolean {
  const variable = /^agents\.[^.]+\.env\.(.*)/.exec(key)?.[1];
  if (typeof value !== 'string') return false;
  return key === 'notifyToken' || (variable !== undefined && secretsOf(variable, value).length > 0);
}

function describe({ value, source }: Setting): string {
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return `${value === null ? 'not set' : oneLine(text)}  (${source})`;
}

function usage(message: string): IterateError {
  return new IterateError('USAGE', message, { hint: 'See: claude-iterate config --help' });
}
