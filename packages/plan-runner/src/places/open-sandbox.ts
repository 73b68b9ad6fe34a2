import { dirname } from 'node:path';
import { resolveConfigured } from '@ci/files';
import { type Repository, withoutCredentials } from '@ci/git/internal';
import { CommandSandbox } from '@ci/sandbox/internal';
import type { Project } from '@ci/workspace';
import { seenSecretsFile } from '@ci/workspace/internal';
import type { Settings } from '../model/settings.js';

/** The sandbox for a project's commands. They can change no config, and cannot read the user's, nor the hidden checks beside it. */
export function openSandbox(
  project: Project,
  { allowRead = [], ...settings }: NonNullable<Settings['sandbox']>,
  {
    env,
    readOnly = [],
    isApart = true,
  }: { env: NodeJS.ProcessEnv; readOnly?: string[]; isApart?: boolean },
): CommandSandbox {
  const { home, configFiles } = project;
  return new CommandSandbox({
    ...settings,
    root: project.root,
    home,
    env,
    isApart,
    readOnly: [...readOnly, ...configFiles],
    hidden: [dirname(configFiles[0]), seenSecretsFile(project)],
    allowRead: allowRead.map((path) => resolveConfigured(path, project)),
  });
}

/** Keeps the credentials in a repository's git config from the sandbox, which works in private copies of that repository. */
export async function hideGitCredentials(
  given: Repository,
  sandbox: CommandSandbox | undefined,
): Promise<Repository> {
  if (!sandbox) return given;
  const { repository, files } = await withoutCredentials(given, sandbox.holdsSecret);
  sandbox.hide(files);
  return repository;
}
