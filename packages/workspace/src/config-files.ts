import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { readJson } from '@ci/files';
import { isMacOs } from '@ci/files/internal';
import {
  type ConfigLayer,
  configLayerSchema,
  findProblems,
  IterateError,
  refuseIfNewer,
} from '@ci/schema';
import { suggestKey, unknownKeys } from '@ci/schema/internal';

/** The path of the user's config file, whether or not it exists. */
export function userConfigPath(env: NodeJS.ProcessEnv, home: string): string {
  const xdg = env.XDG_CONFIG_HOME;
  const usual = join(
    xdg && isAbsolute(xdg) ? xdg : join(home, '.config'),
    'claude-iterate/config.json',
  );
  const mac = join(home, 'Library/Application Support/claude-iterate/config.json');
  return isMacOs() && !existsSync(usual) && existsSync(mac) ? mac : usual;
}

/** Reads one layer of configuration. A missing file is an empty layer. */
export function readConfigFile(path: string): ConfigLayer {
  const json = readJson(path);
  return json === undefined ? {} : checkConfigLayer(json, path);
}

/** @throws IterateError, naming `source`, if a value has the wrong type or is out of range. */
export function checkConfigLayer(json: unknown, source: string): ConfigLayer {
  refuseIfNewer(json, source);
  const problems = findProblems(configLayerSchema, json);
  if (problems.length === 0) return json as ConfigLayer;
  throw new IterateError('INVALID_CONFIG', `Invalid config in ${source}: ${problems.join('; ')}`, {
    hint: 'Correct the value, or remove the key to get its default.',
  });
}

/** A warning for each key in a layer that is not a setting. */
export function unknownKeyWarnings(layer: ConfigLayer | undefined, file: string): string[] {
  return unknownKeys(layer).map((key) => {
    const meant = suggestKey(key);
    return `'${key}' in ${file} is not a setting, and is ignored${meant ? `. Did you mean ${meant}?` : ''}`;
  });
}

/** Throws if a program has given a config with a key that is no setting, which would otherwise do nothing. */
export function refuseUnknownKeys(layer: ConfigLayer | undefined): void {
  const [key] = unknownKeys(layer);
  if (key === undefined) return;
  const meant = suggestKey(key);
  throw new IterateError('UNKNOWN_KEY', `Unknown config key: ${key}`, {
    hint: `${meant ? `Did you mean ${meant}? ` : ''}Nothing was written.`,
  });
}
