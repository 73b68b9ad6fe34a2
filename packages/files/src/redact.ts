import { MASK, maskByRules, secretsIn } from './secret-rules.js';

/** Takes secrets out of text. */
export type Redact = (text: string) => string;

/** Masks the values of secret-sounding variables in `env`, well-known kinds of token, and secrets that text assigns to a name. */
export function createRedactor(env: NodeJS.ProcessEnv): Redact {
  const secrets = secretsIn(env);
  return (text) => maskByRules(secrets.reduce((rest, it) => rest.replaceAll(it, MASK), text));
}
