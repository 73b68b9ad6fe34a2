import type * as z from 'zod/mini';
import { section } from '../fields.js';
import type { RunKind } from '../run-kinds.js';

/** One row of the table from which the schemas, the defaults, `config --keys` and the flags are all made. */
export interface Setting<Schema extends z.ZodMiniType = z.ZodMiniType> {
  schema: Schema;
  /** Shown for the config key and for the flag alike. */
  description: string;
  default?: z.output<Schema>;
  flag?: Flag;
  /** The kinds of run that take the setting. By default all do. Any other kind refuses it, unless it is off. */
  kinds?: readonly RunKind[];
  /** The kinds that take it from your config or the project's too, if those are fewer. */
  configKinds?: readonly RunKind[];
  /** Whether other kinds of run ignore the setting in a config, because they lack what it is about, such as phases. */
  isMootElsewhere?: boolean;
  /** Whether a workspace keeps it once it has been given, or only while it is on. Any other option is kept only by `resume`. */
  isRemembered?: boolean | 'on';
  /** Whether the option, when it is on, applies to one start only, so that not even `resume` keeps it. */
  isForOneStart?: boolean;
  /** Whether an agent must not change it. Of a secret one, the journal holds only a digest. */
  isProtected?: boolean | 'secret';
}

export interface SettingWithDefault<Schema extends z.ZodMiniType> extends Setting<Schema> {
  default: z.output<Schema>;
}

/** How a setting is given on the command line. The setting's schema says how the value is read. */
export interface Flag {
  /** As help shows it, such as `--check <command>`. */
  usage: string;
  /** What the flag's `--no-` form sets. Without this, there is no such form. */
  off?: unknown;
  /** The heading that help lists the flag under. */
  group: 'common' | 'proof' | 'number' | 'steps' | 'files' | 'agent' | 'limits' | 'workers';
}

/** Settings by key. A nested table is a section of the config. */
export interface Table {
  [key: string]: Setting | Table;
}

export type SchemaOf<Entry> = Entry extends { schema: infer Schema extends z.ZodMiniType }
  ? Schema
  : z.ZodMiniObject<{ [Key in keyof Entry]: z.ZodMiniOptional<SchemaOf<Entry[Key]>> }>;

/** The keys of the settings that have a default, and of the sections that hold such a setting. */
type WithDefault<Entries> = {
  [Key in keyof Entries]: Entries[Key] extends { schema: z.ZodMiniType }
    ? Entries[Key] extends { default: unknown }
      ? Key
      : never
    : WithDefault<Entries[Key]> extends never
      ? never
      : Key;
}[keyof Entries];

/** A value for each of a table's settings. Only one that has no default may be absent. */
export type ValuesOf<Entry> = Entry extends { schema: infer Schema extends z.ZodMiniType }
  ? z.output<Schema>
  : { [Key in WithDefault<Entry>]: ValuesOf<Entry[Key]> } & {
      [Key in Exclude<keyof Entry, WithDefault<Entry>>]?: ValuesOf<Entry[Key]>;
    };

type Traits = Omit<Setting, 'schema' | 'description' | 'default'>;

export function setting<Schema extends z.ZodMiniType>(
  schema: Schema,
  description: string,
  more: Traits & { default: z.output<Schema> },
): SettingWithDefault<Schema>;
export function setting<Schema extends z.ZodMiniType>(
  schema: Schema,
  description: string,
  more?: Traits,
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
export function defaultsOf<Entries extends Table>(table: Entries): ValuesOf<Entries> {
  const defaults = Object.entries(table).flatMap(([key, entry]): [string, unknown][] => {
    if (isSetting(entry)) return entry.default === undefined ? [] : [[key, entry.default]];
    const inner = defaultsOf(entry);
    return Object.keys(inner).length > 0 ? [[key, inner]] : [];
  });
  return Object.fromEntries(defaults) as ValuesOf<Entries>;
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
