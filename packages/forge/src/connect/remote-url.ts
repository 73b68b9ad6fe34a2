import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { ask, type Repository } from '@ci/git/internal';
import { IterateError } from '@ci/schema';
import { isForgeUrl, withoutSshAlias } from './locate.js';

/**
 * The URL to which git really pushes for a remote, with `insteadOf` and an SSH alias resolved.
 * @throws IterateError if there is no such remote.
 */
export async function readRemoteUrl({ git, env }: Repository, name: string): Promise<string> {
  const [written, expanded, sshCommand] = await Promise.all([
    ask(git, ['config', '--get', `remote.${name}.url`]),
    ask(git, ['remote', 'get-url', '--push', name]),
    ask(git, ['config', '--get', 'core.sshCommand']),
  ]);
  if (!written)
    throw new IterateError('NO_FORGE', `The repository has no remote '${name}'`, {
      hint: `Add it with "git remote add ${name} URL", or name another with forge.remote.`,
    });
  // A web address names its forge, even if `insteadOf` sends git to a mirror.
  const url = !/^https?:/.test(written) && expanded && isForgeUrl(expanded) ? expanded : written;
  return withoutSshAlias(url, async (alias) => {
    // With -G, ssh prints its settings for a host, and contacts nobody.
    const script = `${env.GIT_SSH_COMMAND || sshCommand || 'ssh'} -G "$1" </dev/null`;
    const answer = await promisify(execFile)('/bin/sh', ['-c', script, 'sh', alias], {
      env,
      timeout: 10_000,
    }).catch(() => undefined);
    return /^hostname (\S+)/m.exec(answer?.stdout ?? '')?.[1];
  });
}
