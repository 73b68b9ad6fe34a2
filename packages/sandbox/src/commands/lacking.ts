import { basename } from 'node:path';
import { isWithin } from '@ci/files';
import { shellJoin } from '@ci/schema';

/** How tools say that they have found no credentials, without saying where they looked. */
const SYMPTOMS: Record<string, RegExp | undefined> = {
  '.ssh': /Permission denied \(publickey|Host key verification failed/,
  '.gnupg': /gpg: .*No secret key|gpg failed to sign/,
  '.aws':
    /Unable to locate credentials|Could not load credentials|config profile .* could not be found/,
  gcloud: /default credentials/i,
  gh: /gh auth login/,
  '.git-credentials': /could not read Username/,
  '.npmrc': /\b(E401|ENEEDAUTH|ERR_PNPM_FETCH_40[13])\b/,
};

/** A shell complains that it cannot read its profile, and goes on. */
const SHELL_PROFILE = /\/\.(bash|z|profile)[^/]*$/;

const MAX_FLAGS = 3;
/** How tools say that the sandbox's proxy has refused them, or that they have tried to do without it. */
const REFUSAL =
  /\b(E?403|Forbidden|ENOTFOUND|EAI_AGAIN|CONNECT tunnel failed|Unable to tunnel|network allowlist|Could not resolve host)\b/i;

/** The flags that would give the sandbox the withheld things that a failure's text points to. Pure. */
export function findLacking(
  text: string,
  {
    variables,
    paths,
    home,
    hosts,
  }: { variables: string[]; paths: string[]; home: string; hosts: string[] },
): string[] | undefined {
  const words = new Set(text.match(/\w+/g));
  const shorten = (path: string): string =>
    isWithin(path, home) ? `~${path.slice(home.length)}` : path;
  const isMeant = (path: string): boolean =>
    (text.includes(shorten(path).replace(/^~/, '')) && !SHELL_PROFILE.test(path)) ||
    SYMPTOMS[basename(path)]?.test(text) === true;
  const flags = [
    ...variables.filter((name) => words.has(name)).map((name) => ['--allow-env', name]),
    ...listRefusedHosts(text)
      .filter(
        (host) =>
          !hosts.some((it) => it === host || (it.startsWith('*.') && host.endsWith(it.slice(1)))),
      )
      .map((host) => ['--allow-host', host]),
    ...paths.filter(isMeant).map((path) => ['--allow-read', shorten(path)]),
  ];
  return flags.length > 0 ? flags.slice(0, MAX_FLAGS).map((it) => shellJoin(it)) : undefined;
}

function listRefusedHosts(text: string): string[] {
  const lines = text.split('\n').filter((line) => REFUSAL.test(line));
  const named =
    /(?<=https?:\/\/|ENOTFOUND |EAI_AGAIN |resolve host: )[a-z][\w-]*(\.[\w-]+)*\.[a-z]+/gi;
  return [...new Set(lines.flatMap((line) => line.match(named) ?? []))];
}
