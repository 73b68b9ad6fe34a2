import { findShapes } from './shapes.js';
import { isHarmless } from './values.js';

/** Every secret name has one of these. Most names have none, and compiling the pattern would slow every command. */
const STEMS = [
  'KEY',
  'TOKEN',
  'SECRET',
  'PASS',
  'CREDENTIAL',
  '_PW',
  '_AUTH',
  '_PAT',
  '_DSN',
  '_SALT',
  'CONNECTION',
  'WEBHOOK',
];
const SECRET_NAME =
  /(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASS|CREDENTIALS?)(_|$)|(PASSWORD|PASSPHRASE|SECRET|TOKEN|SSHPASS|_PWD?|_AUTH|_PAT|_DSN|_SALT|CONNECTION_STRING|WEBHOOK(_URL)?)$/i;
/** Any other name, such as `SORT_KEY` or `TOKEN_URL`, may only be about a secret. */
const SURE_NAME =
  /(PASS(WORD|WD|PHRASE)?|SECRET|TOKEN|(API|ACCESS|PRIVATE|SECRET)_?KEY|_PWD?|_AUTH|_DSN|WEBHOOK(_URL)?)$/i;
/** A number, a word or two, or a URL. */
const ORDINARY = /^(\d+|[a-z]+\d*[a-z]{0,3}([_-][a-z]+\d*){0,2}|\w+:\/\/.*)$/;
const HARMLESS_NAME =
  /_(FILE|PATH|DIR|ID|NAME|TYPE|HEADER|PREFIX)$|PUBLIC|PUBLISHABLE|^GIT_CONFIG_KEY_|^(OLD|INIT)_PWD$/i;

/** Masking a shorter value, such as `true` or `admin`, would garble ordinary text. */
const LONG_ENOUGH = /^(.{8,}|(?=.*\d)(?=.*[a-z]).{6,})$/is;
const MIN_LINE_LENGTH = 16;

/** A switch or a limit, such as `USE_TOKEN=true` or `TOKEN_TTL=3600`. */
const SETTING = /^(true|false|yes|no|on|off|\d{0,5})$/i;

/** The password in a URL. One of lower-case letters alone is masked only there, since it may be an ordinary word. */
const URL_PASSWORD = /(?<=:\/\/[^\s:/@]{0,128}:)(?![a-z]+@)[^\s/@]{1,256}(?=@)/g;

/** The secrets that a variable holds. One of several lines is also listed line by line, as a diff would show it. */
export function secretsOf(name: string, value = ''): string[] {
  if (!hasSecretName(name) && !value.includes('://')) return [];
  const lines = value.split(/\r?\n|\\n/).map((line) => line.trim());
  const whole =
    hasSecretName(name) && (SURE_NAME.test(name) || !ORDINARY.test(value))
      ? [
          value.trim(),
          ...lines.filter((it) => it.length >= MIN_LINE_LENGTH && !it.startsWith('-----')),
        ]
      : [];
  const passwords = (value.match(URL_PASSWORD) ?? []).flatMap((it) => [it, decodeUrl(it)]);
  return [...new Set([...whole, ...passwords])].filter(
    (it) => LONG_ENOUGH.test(it) && !isHarmless(it),
  );
}

/** The names of the variables that look secret, by their name or by what they hold, apart from the `allowed` ones. */
export function listSecretVariables(env: NodeJS.ProcessEnv, allowed: string[] = []): string[] {
  const names = Object.entries(env).flatMap(([name, value = '']) =>
    (hasSecretName(name) && !SETTING.test(value)) || findShapes(value).length > 0 ? name : [],
  );
  const withheld = names.filter((name) => !allowed.includes(name));
  // Git refuses to start if one of the settings that this counts is gone.
  const hasGitSetting = withheld.some((name) => name.startsWith('GIT_CONFIG_VALUE_'));
  return hasGitSetting ? [...withheld, 'GIT_CONFIG_COUNT'] : withheld;
}

/** Undoes the escapes of a URL. Bytes that are not UTF-8 are replaced, where `decodeURIComponent` would throw. */
export function decodeUrl(text: string): string {
  return text.replace(/(?:%[\da-f]{2}){1,64}/gi, (it) =>
    Buffer.from(it.replaceAll('%', ''), 'hex').toString(),
  );
}

function hasSecretName(name: string): boolean {
  const upper = name.toUpperCase();
  return (
    STEMS.some((it) => upper.includes(it)) && SECRET_NAME.test(name) && !HARMLESS_NAME.test(name)
  );
}
