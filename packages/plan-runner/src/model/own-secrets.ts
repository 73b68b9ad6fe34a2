/** The variable that holds a forge's token. The token is masked, and given to no agent or command. */
export const FORGE_TOKEN = 'CLAUDE_ITERATE_FORGE_TOKEN';

/** The variable that may hold the queue's password. The password is masked, and given to no agent or command. */
export const QUEUE_PASSWORD = 'CLAUDE_ITERATE_QUEUE_PASSWORD';

/** Removes the runner's own secrets from an environment that is meant for agents and commands. */
export function withoutOwnSecrets({
  [FORGE_TOKEN]: _token,
  [QUEUE_PASSWORD]: _password,
  ...env
}: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return env;
}

/** A queue's URL as it may be shown and stored. */
export function withoutPassword(url: string): string {
  return url.replace(/^(\w+:\/\/[^:/@]*):.*@/s, '$1@').replace('://@', '://');
}
