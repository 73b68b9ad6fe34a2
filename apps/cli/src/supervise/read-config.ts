import { resolve } from 'node:path';
import { parseJson, readText } from '@ci/files';
import {
  type Config,
  type ConfigLayer,
  DEFAULT_CONFIG,
  IterateError,
  isRecord,
  mergeConfig,
  parseDuration,
} from '@ci/schema';
import { unknownKeys } from '@ci/schema/internal';
import { type Project } from '@ci/workspace';
import { checkConfigLayer, unknownKeyWarnings } from '@ci/workspace/internal';
import { printWarnings } from '../output/print.js';

const KEYS_USED_BY_SUPERVISE = /^(supervise|claude|colors|notify[A-Z]\w+|\$schema)$/;

/**
 * Reads the project's config. `--config` overrides it, and `CLAUDE_ITERATE_*` variables override
 * both.
 */
export async function readConfig(project: Project, file: string | undefined): Promise<Config> {
  const fromFile = file === undefined ? undefined : await readFile(resolve(file));
  return mergeConfig(project.config, fromFile, ...readVariables(process.env));
}

/** Reads a `--config` file, in which the supervisor's keys may be written outside `supervise`. */
async function readFile(path: string): Promise<ConfigLayer> {
  const text = readText(path);
  if (text === undefined)
    throw new IterateError('INVALID_CONFIG', `There is no config at ${path}`, {
      hint: 'Check the path after --config.',
    });
  const value = path.endsWith('.json')
    ? parseJson(text, path)
    : ((await parseYaml(text, path)) ?? {});
  if (!isRecord(value))
    throw new IterateError('INVALID_CONFIG', `${path} holds no settings`, {
      hint: 'Write one a line, such as "idle_timeout: 60".',
    });

  const isSuperviseKey = ([key]: [string, unknown]): boolean =>
    Object.hasOwn(DEFAULT_CONFIG.supervise, key);
  const entries = Object.entries(value);
  const layers = [
    Object.fromEntries(entries.filter((it) => !isSuperviseKey(it))),
    { supervise: Object.fromEntries(entries.filter(isSuperviseKey)) },
  ];
  const layer = mergeConfig<ConfigLayer>({}, ...layers.map((it) => checkConfigLayer(it, path)));
  const unknown = unknownKeys(layer);
  const unread = Object.keys(layer).filter(
    (key) => !KEYS_USED_BY_SUPERVISE.test(key) && !unknown.includes(key),
  );
  printWarnings([
    ...unknownKeyWarnings(layer, path),
    ...unread.map((key) => `'${key}' in ${path} is not a setting of supervise, and is ignored`),
  ]);
  return layer;
}

async function parseYaml(text: string, path: string): Promise<unknown> {
  const { parse } = await import('yaml');
  try {
    return parse(text.replace(/\r\n?/g, '\n'), { logLevel: 'error' });
  } catch (cause) {
    // The lines after the first quote the file, which may hold a secret.
    const [mistake] = String(cause instanceof Error ? cause.message : cause).split(/:?\n/);
    throw new IterateError('INVALID_CONFIG', `${path} is not valid YAML: ${mistake}`, {
      hint: 'Correct the file.',
      cause,
    });
  }
}

function readVariables(env: NodeJS.ProcessEnv): ConfigLayer[] {
  return Object.entries(DEFAULT_CONFIG.supervise).flatMap(([key, defaultValue]) => {
    const name = `CLAUDE_ITERATE_${key.toUpperCase()}`;
    const text = env[name]?.trim();
    if (!text) return [];
    const seconds = (parseDuration(text) ?? Number.NaN) / 1000;
    const value =
      typeof defaultValue !== 'number'
        ? parseJson(text, name)
        : Number.isNaN(seconds)
          ? text
          : seconds;
    return checkConfigLayer({ supervise: { [key]: value } }, name);
  });
}
