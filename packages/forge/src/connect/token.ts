import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { FORGE_TOKEN } from '@ci/plan-runner/internal';
import { IterateError } from '@ci/schema';
import { isHostedByGitHub, type Location } from './locate.js';

const GITHUB_VARIABLES = ['GH_TOKEN', 'GITHUB_TOKEN'];
const ENTERPRISE_VARIABLES = ['GH_ENTERPRISE_TOKEN', 'GITHUB_ENTERPRISE_TOKEN'];
const GITEA_VARIABLES = ['GITEA_TOKEN', 'GITEA_SERVER_TOKEN'];
const USUAL_VARIABLES = [...GITHUB_VARIABLES, ...ENTERPRISE_VARIABLES, ...GITEA_VARIABLES];

/**
 * Finds the forge's token. A token for github.com is sent to another host only if the user or the
 * CI job has said what that host is.
 * @throws IterateError if there is no token.
 */
export async function findToken(
  { type, url, isNamed }: Location & { isNamed: boolean },
  env: NodeJS.ProcessEnv,
): Promise<string> {
  const isCiJobsForge = env.GITHUB_SERVER_URL === url;
  const usual =
    type === 'gitea'
      ? [...GITEA_VARIABLES, ...(isCiJobsForge ? GITHUB_VARIABLES : [])]
      : isHostedByGitHub(url)
        ? GITHUB_VARIABLES
        : [...ENTERPRISE_VARIABLES, ...(isCiJobsForge || isNamed ? GITHUB_VARIABLES : [])];
  const token =
    [FORGE_TOKEN, ...usual].map((name) => env[name]?.trim()).find(Boolean) ??
    (type === 'github' ? await readGhToken(url, env) : '');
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

/**
 * The environment for a run. It has no forge token but this one, in the variable that the engine
 * masks and hides from agents.
 */
export function withOnlyToken(env: NodeJS.ProcessEnv, token: string): NodeJS.ProcessEnv {
  const others = Object.entries(env).filter(
    ([name, value]) => !USUAL_VARIABLES.includes(name) && !value?.includes(token),
  );
  return { ...Object.fromEntries(others), [FORGE_TOKEN]: token };
}

/** Like {@link withOnlyToken}, for a command that contacts no forge and so cannot tell which token is in use. */
export function withTokensHidden(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const tokens = [...USUAL_VARIABLES, FORGE_TOKEN].flatMap((name) => env[name]?.trim() || []);
  return tokens.reduce((rest, token) => withOnlyToken(rest, token), env);
}

async function readGhToken(url: string, env: NodeJS.ProcessEnv): Promise<string> {
  const args = ['auth', 'token', '--hostname', new URL(url).host];
  const { stdout } = await promisify(execFile)('gh', args, { env, timeout: 10_000 }).catch(() => ({
    stdout: '',
  }));
  return stdout.trim();
}

export function hasTokenVariable(env: NodeJS.ProcessEnv): boolean {
  return [FORGE_TOKEN, ...USUAL_VARIABLES].some((name) => env[name]?.trim());
}
