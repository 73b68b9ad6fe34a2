import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { FORGE_TOKEN } from '@ci/plan-runner/internal';
import { IterateError } from '@ci/schema';
import { isGitHubsOwn, type Location } from './locate.js';

const OF_GITHUB = ['GH_TOKEN', 'GITHUB_TOKEN'];
const OF_ENTERPRISE = ['GH_ENTERPRISE_TOKEN', 'GITHUB_ENTERPRISE_TOKEN'];
const OF_GITEA = ['GITEA_TOKEN', 'GITEA_SERVER_TOKEN'];

/**
 * A token for github.com goes to another host only if the user or the CI job has said what that host is.
 * @throws IterateError if there is no token.
 */
export async function findToken(
  { type, url, isNamed }: Location & { isNamed: boolean },
  env: NodeJS.ProcessEnv,
): Promise<string> {
  const isJobsOwn = env.GITHUB_SERVER_URL === url;
  const usual =
    type === 'gitea'
      ? [...OF_GITEA, ...(isJobsOwn ? OF_GITHUB : [])]
      : isGitHubsOwn(url)
        ? OF_GITHUB
        : [...OF_ENTERPRISE, ...(isJobsOwn || isNamed ? OF_GITHUB : [])];
  const token =
    [FORGE_TOKEN, ...usual].map((name) => env[name]?.trim()).find(Boolean) ??
    (type === 'github' ? await askGh(url, env) : '');
  if (/^[!-~]+$/.test(token)) return token;
  throw new IterateError(
    'NO_TOKEN',
    token
      ? `The token for ${url} holds a space or another odd character`
      : `There is no token for ${url}`,
    {
      hint: `Set ${FORGE_TOKEN} or ${usual[0]}${type === 'github' ? ', or run "gh auth login"' : ''}.`,
    },
  );
}

/** The environment for a run. Of all forge tokens it has only this one, in the variable that the engine masks and keeps to itself. */
export function withOnlyToken(env: NodeJS.ProcessEnv, token: string): NodeJS.ProcessEnv {
  const names = [...OF_GITHUB, ...OF_ENTERPRISE, ...OF_GITEA];
  const others = Object.entries(env).filter(
    ([name, value]) => !names.includes(name) && !value?.includes(token),
  );
  return { ...Object.fromEntries(others), [FORGE_TOKEN]: token };
}

async function askGh(url: string, env: NodeJS.ProcessEnv): Promise<string> {
  const args = ['auth', 'token', '--hostname', new URL(url).host];
  const { stdout } = await promisify(execFile)('gh', args, { env, timeout: 10_000 }).catch(() => ({
    stdout: '',
  }));
  return stdout.trim();
}
