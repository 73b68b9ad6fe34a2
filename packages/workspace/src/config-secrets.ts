// A config's secrets are its notification token and its agents' variables.
import { PRIVATE, writeJson } from '@ci/files';
import { type ConfigLayer, isRecord } from '@ci/schema';

/** The values in a config that may be secret, as variables. The config need not be valid. */
export function variablesIn(config: unknown): [name: string, value: string][] {
  const { agents, notifyToken } = fieldsIn(config);
  const ofAgents = Object.values(fieldsIn(agents)).flatMap((agent) =>
    Object.entries(fieldsIn(fieldsIn(agent).env)),
  );
  return [...ofAgents, ['NOTIFY_TOKEN', notifyToken]].filter(
    (entry): entry is [string, string] => typeof entry[1] === 'string',
  );
}

/** Writes a file that is or holds `config`. Only the user can read it, if it may have a secret. */
export function writeWithConfig(path: string, json: object, config: unknown = json): void {
  writeJson(path, json, variablesIn(config).length > 0 ? PRIVATE : undefined);
}

/** The part of a config that can be committed and shared. A notification's URL is a secret too. */
export function shareablePart({ agents, ...rest }: ConfigLayer): ConfigLayer {
  const kept = Object.entries(rest).filter(([key]) => !/^notify[A-Z]/.test(key));
  const bare = Object.entries(agents ?? {}).map(([name, it]) => [name, { ...it, env: undefined }]);
  return Object.fromEntries(agents ? [...kept, ['agents', Object.fromEntries(bare)]] : kept);
}

function fieldsIn(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}
