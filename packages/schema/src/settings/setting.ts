import type * as z from 'zod/mini';
import { section } from '../fields.js';

/** One row of the table from which the schemas, the defaults, `config --keys` and the flags are all made. */
export interface Setting<Schema extends z.ZodMiniType = z.ZodMiniType> {
  schema: Schema;
  /** Shown for the config key and for the flag alike. */
  description: string;
  default?: z.output<Schema>;
  flag?: Flag;
}

export interface SettingWithDefault<Schema extends z.ZodMiniType> extends Setting<Schema> {
  default: z.output<Schema>;
}

/** How a setting is given on the command line. */
export interface Flag {
  /** As help shows it, such as `--check <command>`. */
  usage: string;
  /** How the flag's value is read. A flag without a value has no parser. */
  parser?: FlagParser;
  /** What the flag's `--no-` form sets. Without this, there is no such form. */
  off?: unknown;
  /** The heading that help lists the flag under. */
  group: 'common' | 'proof' | 'steps' | 'files' | 'agent' | 'limits' | 'workers';
  /** The kinds of run that take the flag. By default all do. */
  kinds?: readonly ('goal' | 'plan' | 'pipeline')[];
}

export type FlagParser =
  | 'agents'
  | 'cost'
  | 'count'
  | 'delay'
  | 'duration'
  | 'isolation'
  | 'list'
  | 'maxIterations'
  | 'mode'
  | 'stagnationThreshold'
  | 'text';

/** Settings by key. A nested table is a section of the config. */
export interface Table {
  [key: string]: Setting | Table;
}

export type SchemaOf<Entry> = Entry extends { schema: infer Schema extends z.ZodMiniType }
  ? Schema
  : z.ZodMiniObject<{ [Key in keyof Entry]: z.ZodMiniOptional<SchemaOf<Entry[Key]>> }>;

type DefaultsOf<Entry> = Entry extends { schema: z.ZodMiniType }
  ? Entry extends { default: infer Value }
    ? Value
    : undefined
  : { [Key in keyof Entry]: DefaultsOf<Entry[Key]> };

export function setting<Schema extends z.ZodMiniType>(
  schema: Schema,
  description: string,
  more: { default: z.output<Schema>; flag?: Flag },
): SettingWithDefault<Schema>;
export function setting<Schema extends z.ZodMiniType>(
  schema: Schema,
  description: string,
  more?: { flag: Flag },
): Setting<Schema>;
export function setting(
  schema: z.ZodMiniType,
  description: string,
  more?: Partial<Setting>,
): Setting {
  return { schema, description, ...more };
}

/** The schema of an object that may hold any of a table's settings. */
export function schemaOf<Entries extends Table>(table: Entries): SchemaOf<Entries> {
  const shape = Object.entries(table).map(([key, entry]): [string, z.ZodMiniType] => [
    key,
    isSetting(entry) ? entry.schema : schemaOf(entry),
  ]);
  return section(Object.fromEntries(shape)) as SchemaOf<Entries>;
}

/** A table's defaults. A section that has none is left out. */
export function defaultsOf<Entries extends Table>(table: Entries): DefaultsOf<Entries> {
  const defaults = Object.entries(table).flatMap(([key, entry]): [string, unknown][] => {
    if (isSetting(entry)) return entry.default === undefined ? [] : [[key, entry.default]];
    const inner = defaultsOf(entry);
    return Object.keys(inner).length > 0 ? [[key, inner]] : [];
  });
  return Object.fromEntries(defaults) as DefaultsOf<Entries>;
}

/** A table's settings, each under its dotted key. */
export function rowsOf(table: Table, prefix = ''): [key: string, setting: Setting][] {
  return Object.entries(table).flatMap(([key, entry]) =>
    isSetting(entry) ? [[prefix + key, entry]] : rowsOf(entry, `${prefix}${key}.`),
  );
}

function isSetting(entry: Setting | Table): entry is Setting {
  return typeof entry.description === 'string';
}
