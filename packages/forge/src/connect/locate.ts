import { type Config, IterateError } from '@ci/schema';
import { Outage } from '../api/retry.js';

/** Where a repository's forge is. */
export interface Location {
  type: 'github' | 'gitea';
  /** The forge's web address, with no slash at the end. */
  url: string;
  repo: string;
}

/** The forge's address and the repository, as far as a remote's URL gives them. Pure. */
function parseRemoteUrl(remote: string): Partial<Omit<Location, 'type'>> {
  const asUrl = remote.replace(/^([\w.-]+@)?([\w.-]{2,}):(?!\/\/)\/?/, 'ssh://$2/');
  if (!URL.canParse(asUrl)) return {};
  const { protocol, host, hostname, pathname } = new URL(asUrl);
  const [, above, repo] = /^(.*)\/([^/]+\/[^/]+?)(?:\.git)?\/?$/.exec(pathname) ?? [];
  if (!host || !repo) return {};
  const isWeb = protocol === 'http:' || protocol === 'https:';
  return {
    url: isWeb
      ? `${protocol}//${host}${above}`
      : `https://${hostname.replace(/^ssh\.(?=github\.com$)/, '')}`,
    repo,
  };
}

/** Replaces an SSH alias, as in `git@github.com-work:me/r.git`, with the host that it stands for. */
export async function withoutSshAlias(
  url: string,
  resolveHost: (alias: string) => Promise<string | undefined>,
): Promise<string> {
  const [, before = '', alias, after = ''] =
    /^(ssh:\/\/(?:[^@/]+@)?|(?!\w+:\/\/)(?:[\w.-]+@)?)(\w[\w.-]+)([:/].*)$/s.exec(url) ?? [];
  const host = alias && (await resolveHost(alias));
  if (!host || !URL.canParse(`https://${host}`)) return url;
  // A real name may lead to a machine that serves only SSH.
  const isRealName =
    /\.[a-z]+$/i.test(alias) && !isHostedByGitHub(`https://${host.replace(/^ssh\./, '')}`);
  return isRealName ? url : before + host + after;
}

export function isForgeUrl(url: string | undefined): boolean {
  return parseRemoteUrl(url ?? '').repo !== undefined;
}

/** @throws IterateError if neither the config nor the remote says where the forge is. */
export async function locate(
  remote: { name: string; url: string },
  config: Config['forge'] = {},
): Promise<Location> {
  const { url: given, repo } = { ...parseRemoteUrl(remote.url), ...config };
  if (!given || !repo)
    throw new IterateError('NO_FORGE', `The remote ${remote.name} is not on a forge`, {
      hint: 'Name another with forge.remote, or set forge.url and forge.repo.',
    });
  const url = given.replace(/(\/api\/v[13])?\/*$/, '').replace('//api.github.com', '//github.com');
  return { type: config.type ?? (await identify(url)), url, repo };
}

export function apiUrlOf({ type, url }: Location): string {
  if (type === 'gitea') return `${url}/api/v1`;
  return isHostedByGitHub(url) ? url.replace('//', '//api.') : `${url}/api/v3`;
}

export function isHostedByGitHub(url: string): boolean {
  return /^github\.com$|\.ghe\.com$/.test(new URL(url).hostname);
}

/**
 * Finds out which kind of forge is at a URL, without sending a token. A forge that requires one can
 * still be recognised by its refusal.
 */
async function identify(url: string): Promise<Location['type']> {
  if (isHostedByGitHub(url)) return 'github';
  const get = async (path: string): Promise<Response> => {
    const reply = await fetch(`${url}${path}`, { signal: AbortSignal.timeout(30_000) }).catch(
      (error: Error) => error,
    );
    if (reply instanceof Error || reply.status >= 500)
      throw new Outage(`${url} cannot be reached. If the forge is elsewhere, set forge.url`);
    return reply;
  };
  if (/^\{"version":|only signed in user/i.test(await (await get('/api/v1/version')).text()))
    return 'gitea';
  const { ok, headers } = await get('/api/v3/meta');
  if (
    (ok && headers.get('content-type')?.includes('json')) ||
    headers.has('x-github-enterprise-version')
  )
    return 'github';
  throw new IterateError('NO_FORGE', `${url} answers as neither GitHub nor Gitea`, {
    hint: 'If it is one of them, set forge.type, and forge.url if its address differs.',
  });
}
