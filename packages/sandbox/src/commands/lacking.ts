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

/** The flags that would give the sandbox the withheld things that a failure's text points to. Pure. */
export function findLacking(
  text: string,
  { variables, paths, home }: { variables: string[]; paths: string[]; home: string },
): string[] | undefined {
  const words = new Set(text.match(/\w+/g));
  const shorten = (path: string): string =>
    isWithin(path, home) ? `~${path.slice(home.length)}` : path;
  const isMeant = (path: string): boolean =>
    (text.includes(shorten(path).replace(/^~/, '')) && !SHELL_PROFILE.test(path)) ||
    SYMPTOMS[basename(path)]?.test(text) === true;
  const flags = [
    ...variables.filter((name) => words.has(name)).map((name) => ['--allow-env', name]),
    ...paths.filter(isMeant).map((path) => ['--allow-read', shorten(path)]),
  ];
  return flags.length > 0 ? flags.slice(0, MAX_FLAGS).map((it) => shellJoin(it)) : undefined;
}
