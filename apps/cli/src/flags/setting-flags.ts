import type { RunOptions } from '@ci/schema';
import { type Flag, type FlagParser, RUN_OPTIONS, type Setting } from '@ci/schema/internal';
import { Option } from 'commander';
import {
  agentsFor,
  countFor,
  durationFor,
  listFor,
  parseCost,
  parseDelay,
  parseIsolation,
  parseMaxIterations,
  parseMode,
  parseStagnationThreshold,
  textFor,
} from './parse.js';

type FlaggedSetting = Setting & { key: string; flag: Flag };
type Parser = (text: string, earlier: never) => unknown;

/** Each makes the parser of a flag, given the flag's name and whether its setting may be zero. */
const PARSERS: Record<FlagParser, (name: string, rule: { orZero: boolean }) => Parser> = {
  agents: agentsFor,
  cost: () => parseCost,
  count: countFor,
  delay: () => parseDelay,
  duration: durationFor,
  isolation: () => parseIsolation,
  list: listFor,
  maxIterations: () => parseMaxIterations,
  mode: () => parseMode,
  stagnationThreshold: () => parseStagnationThreshold,
  text: textFor,
};

export const FLAGGED_SETTINGS: FlaggedSetting[] = Object.entries<Setting>(RUN_OPTIONS).flatMap(
  ([key, { flag, ...setting }]) => (flag ? { ...setting, key, flag } : []),
);

/** A setting's flag, and its `--no-` form if it has one. */
export function optionsOf({ schema, description, default: value, flag }: FlaggedSetting): Option[] {
  const text = description.replace(/^./, (first) => first.toLowerCase());
  const note = flag.parser === 'list' ? ' (repeatable)' : defaultNote(value);
  const option = new Option(flag.usage, text + note);
  if (flag.parser) {
    const parse = PARSERS[flag.parser];
    // The schema is asked only once a value is given, as most flags are not.
    option.argParser<unknown>((given, earlier) =>
      parse(`--${option.name()}`, { orZero: schema.safeParse(0).success })(given, earlier as never),
    );
  }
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

function defaultNote(value: unknown): string {
  if (value === true) return ' (default: on)';
  return typeof value === 'number' || (typeof value === 'string' && value !== '')
    ? ` (default: ${value})`
    : '';
}
