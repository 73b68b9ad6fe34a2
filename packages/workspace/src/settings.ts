import { dirname, join } from 'node:path';
import { makeFolder, readJson, withLock } from '@ci/files';
import {
  configLayerSchema,
  findProblems,
  IterateError,
  isRecord,
  type Metadata,
  refuseIfNewer,
} from '@ci/schema';
import {
  type ConfigKey,
  configKeys,
  listedKey,
  suggestKey,
  valueAt,
  WORKSPACE_SETTINGS,
  withValueAt,
} from '@ci/schema/internal';
import { readConfigFile } from './config-files.js';
import { writeWithConfig } from './config-secrets.js';
import { workspaceFile } from './layout.js';
import { changeMetadata, draftMetadata, ownSettingsOf, readMetadata } from './metadata-file.js';
import { type ProjectPlace, readProject, workspaceLayer } from './project.js';

/** A layer of configuration: the one to write a setting to, or the strongest one to read. */
export type Level = 'user' | 'project' | { name: string; path: string };

/** A setting's value, and the strongest layer that gives it. */
export interface Setting {
  key: string;
  value: unknown;
  source: 'default' | 'user' | 'project' | 'workspace';
  file?: string;
}

/**
 * These settings are fields of the metadata itself. A workspace's other settings are in its
 * `config`.
 */
const METADATA_FIELDS = [...Object.keys(WORKSPACE_SETTINGS), 'notifyUrl', 'notifyEvents'];

/** Every setting as seen from a level. Stronger layers are left out. */
export function readSettings(place: ProjectPlace, level: Level): Setting[] {
  const [userFile, projectFile] = place.configFiles;
  const layers: (Omit<Setting, 'key' | 'value'> & { values: unknown })[] = [
    { source: 'user', file: userFile, values: readConfigFile(userFile) },
  ];
  if (level !== 'user')
    layers.push({ source: 'project', file: projectFile, values: readConfigFile(projectFile) });
  if (typeof level === 'object') {
    const metadata = readMetadata(level);
    const values = { ...workspaceLayer(metadata), ...ownSettingsOf(metadata) };
    layers.push({ source: 'workspace', file: workspaceFile(level.path, 'metadata'), values });
  }
  const keys = keysAt(level).flatMap((it) =>
    it.key.startsWith('agents.') ? agentKeys(it.key, layers).map((key) => ({ ...it, key })) : it,
  );
  return keys.map(({ key, default: fallback }) => {
    const layer = layers.findLast(({ values }) => valueAt(values, key) !== undefined);
    return {
      key,
      value: layer ? valueAt(layer.values, key) : fallback,
      source: layer?.source ?? 'default',
      file: layer?.file,
    };
  });
}

/** The setting of that name. It throws, with a suggestion, if there is none at that level. */
export function findKey(key: string, level: Level): ConfigKey {
  const found = keysAt(level).find((it) => it.key === listedKey(key));
  if (/^agents\.[^.]+\.env$/.test(key))
    throw unknownKey(`'${key}' holds variables`, `Name one, as in ${key}.OPENAI_API_KEY`);
  if (found) return found;
  const only = configKeys().find((it) => it.key === key)?.only;
  if (only === 'files')
    throw unknownKey(`'${key}' is not a setting of one workspace`, 'Leave out --workspace.');
  const meant = suggestKey(listedKey(key), { inWorkspace: typeof level === 'object' });
  if (only === 'workspace') {
    const forNew = meant?.startsWith('default') ? `, or set ${meant} for new ones` : '';
    throw unknownKey(`'${key}' is a setting of one workspace`, `Add --workspace <name>${forNew}.`);
  }
  const guess = meant ? `Did you mean ${meant}? ` : '';
  throw unknownKey(
    `Unknown config key: ${key}`,
    `${guess}See them all with: claude-iterate config --keys`,
  );
}

/**
 * Sets a key at a level, or with undefined removes it there, and gives the file's path.
 * Only that key is validated, so that a file with a bad value can be mended this way.
 */
export async function writeSetting(
  place: ProjectPlace,
  level: Level,
  key: string,
  value: unknown,
): Promise<string> {
  const file =
    typeof level === 'object'
      ? workspaceFile(level.path, 'metadata')
      : place.configFiles[level === 'user' ? 0 : 1];
  // An unknown key that is in a config file can still be removed from it.
  if (
    value !== undefined ||
    valueAt(readJson(file), key) === undefined ||
    typeof level === 'object'
  )
    findKey(key, level);
  const [problem] = findProblems(configLayerSchema, withValueAt({}, key, value));
  if (problem)
    throw new IterateError('INVALID_OPTION', `Invalid value for ${problem}`, {
      hint: 'Nothing was written. See: claude-iterate config --keys',
    });

  if (typeof level === 'object') {
    await changeMetadata(level, (metadata) => withSetting(place, metadata, key, value));
    return file;
  }
  makeFolder(dirname(file));
  await withLock(join(dirname(file), '.claude-iterate.lock'), () => {
    const before = readJson(file);
    refuseIfNewer(before, file);
    if (before === undefined && value === undefined) return;
    if (before !== undefined && !isRecord(before)) readConfigFile(file);
    writeWithConfig(file, withValueAt(before, key, value));
  });
  return file;
}

function withSetting(
  place: ProjectPlace,
  metadata: Metadata,
  key: string,
  value: unknown,
): Partial<Metadata> {
  if (!METADATA_FIELDS.includes(key)) return { config: withValueAt(metadata.config, key, value) };
  // In the metadata's field, `all` cannot be told from the default, so the choice is stored in
  // `config` too.
  const config =
    key === 'notifyEvents' ? withValueAt(metadata.config, key, value) : metadata.config;
  if (value !== undefined || key === 'notifyUrl') return { [key]: value, config };
  // The remaining fields are required, so removing one gives it the value that a new workspace
  // would get.
  const mode = key === 'mode' ? undefined : metadata.mode;
  return {
    config,
    [key]: valueAt(draftMetadata(readProject(place), metadata.name, { mode }), key),
  };
}

/** The keys that match a pattern such as `agents.NAME.model`, and that any of the layers sets. */
function agentKeys(listed: string, layers: { values: unknown }[]): string[] {
  const namesIn = (value: unknown): string[] => (isRecord(value) ? Object.keys(value) : []);
  const keys = layers.flatMap(({ values }) =>
    namesIn(valueAt(values, 'agents')).flatMap((name) => {
      const key = listed.replace('NAME', name);
      const value = valueAt(values, key);
      if (isRecord(value)) return namesIn(value).map((variable) => `${key}.${variable}`);
      return value === undefined ? [] : key;
    }),
  );
  return [...new Set(keys)];
}

function keysAt(level: Level): ConfigKey[] {
  return configKeys().filter(
    ({ only }) => only !== (typeof level === 'object' ? 'files' : 'workspace'),
  );
}

function unknownKey(message: string, hint: string): IterateError {
  return new IterateError('UNKNOWN_KEY', message, { hint });
}
