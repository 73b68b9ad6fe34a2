/** Takes secrets out of text. */
export type Redact = (text: string) => string;

const MASK = '[redacted]';

const SECRET_NAME = /(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASS|CREDENTIALS?)(_|$)/i;
const NAMES_A_PLACE = /_(FILE|PATH|DIR|ID|NAME)$|^GIT_CONFIG_KEY_/i;

// Masking a shorter value, such as `true` or `admin`, would garble ordinary text.
const SHORTEST_SECRET = 8;

const SECRET_SHAPES = [
  /\bsk-(?:ant-[\w-]{8,}|[\w-]{32,})/g,
  /\b(?:gh[pousr]_|github_pat_|glpat-|npm_(?=[A-Za-z0-9]{36})|xox[abprs]-)[\w-]{16,}/g,
  /\btk_[a-z0-9]{29}\b/g,
  /(?<=hooks\.slack\.com\/\w{1,12}\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]+/g,
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g,
  /(?<=\bBearer )[\w.~+/-]{16,}=*/g,
  /(?<=:\/\/[^\s:/@]{0,128}:)[^\s/@]{1,256}(?=@)/g,
  /-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)/g,
];

/** Masks the values of secret-sounding variables in `env`, and well-known kinds of token. */
export function createRedactor(env: NodeJS.ProcessEnv): Redact {
  const secrets = [...secretsIn(env), ...SECRET_SHAPES];
  return (text) => secrets.reduce<string>((rest, secret) => rest.replaceAll(secret, MASK), text);
}

/** The values of the secret-sounding variables, longest first. */
export function secretsIn(env: NodeJS.ProcessEnv): string[] {
  return Object.entries(env)
    .filter(([name]) => SECRET_NAME.test(name) && !NAMES_A_PLACE.test(name))
    .map(([, value = '']) => value)
    .filter((value) => value.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
}
