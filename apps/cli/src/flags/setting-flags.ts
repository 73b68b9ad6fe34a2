import type { RunOptions } from '@ci/schema';
import { type Flag, RUN_OPTIONS, type Setting } from '@ci/schema/internal';
import { Option } from 'commander';
import {
  agentsFor,
  choiceFor,
  countFor,
  durationFor,
  listFor,
  numberFor,
  parseCost,
  textFor,
} from './parse.js';

type FlaggedSetting = Setting & { key: string; flag: Flag };
type Parser = (text: string, earlier: never) => unknown;

export const FLAGGED_SETTINGS: FlaggedSetting[] = Object.entries<Setting>(RUN_OPTIONS).flatMap(
  ([key, { flag, ...setting }]) => (flag ? { ...setting, key, flag } : []),
);

/** A setting's flag, and its `--no-` form if it has one. */
export function optionsOf({ schema, description, default: value, flag }: FlaggedSetting): Option[] {
  const text = description.replace(/^./, (first) => first.toLowerCase());
  const note = schema.def.type === 'array' ? ' (repeatable)' : defaultNote(value);
  const option = new Option(flag.usage, text + note);
  // The schema is asked only once a value is given, as most flags are not.
  if (option.required)
    option.argParser<unknown>((given, earlier) =>
      parserOf(`--${option.name()}`, schema)(given, earlier as never),
    );
  return flag.off === undefined
    ? [option]
    : [option, new Option(`--no-${option.name()}`, `turn --${option.name()} off, or empty it`)];
}

/** The flag of one setting, for a command that is not a run. */
export function optionOf(key: keyof RunOptions): Option {
  const [option] = FLAGGED_SETTINGS.filter((it) => it.key === key).flatMap(optionsOf);
  return option as Option;
}

/** The parsed flags of a command, as the engine takes them. */
export function toRunOptions(flags: object): RunOptions {
  const options = FLAGGED_SETTINGS.map(({ key, flag }): [string, unknown] => {
    const value = (flags as Record<string, unknown>)[new Option(flag.usage).attributeName()];
    return [key, value === false ? flag.off : value];
  });
  return Object.fromEntries(options);
}

/** Reads a flag's text as the kind of value that its setting takes. */
function parserOf(flag: string, schema: Setting['schema']): Parser {
  const { def } = schema;
  const accepts = (value: unknown): boolean => schema.safeParse(value).success;
  if (def.type === 'string') return textFor(flag);
  if (def.type === 'array') return listFor(flag);
  if (def.type === 'number') return countFor(flag, { orZero: accepts(0) });
  if ('entries' in def) return choiceFor(flag, Object.keys(def.entries as object));
  // The rest are unions, which are told apart by a value that each takes.
  if (accepts('1s')) return durationFor(flag, { orZero: accepts(0) });
  if (accepts(-1)) return numberFor(flag);
  return accepts('claude') ? agentsFor(flag) : parseCost;
}

function defaultNote(value: unknown): string {
  if (value === true) return ' (default: on)';
  return typeof value === 'number' || (typeof value === 'string' && value !== '')
    ? ` (default: ${value})`
    : '';
}
