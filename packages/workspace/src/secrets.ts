import { join } from 'node:path';
import type { Redact } from '@ci/files';
import { Secrets } from '@ci/files/internal';
import type { Project } from './project.js';

type SecretSources = Pick<Project, 'root' | 'workspacesDir' | 'config'>;

/**
 * The secrets of the environment, the config and the project's env files, and those that its
 * earlier runs have met. With `isQuick`, only the env files at the top of the project are read.
 */
export function secretsOfProject(
  project: SecretSources,
  env: NodeJS.ProcessEnv,
  { isQuick = false } = {},
): Secrets {
  const secrets = new Secrets(env, seenSecretsFile(project)).learn([
    ...Object.values(project.config.agents ?? {}).flatMap((it) => Object.entries(it.env ?? {})),
    ['NOTIFY_TOKEN', project.config.notifyToken],
  ]);
  return isQuick ? secrets.learnTopEnvFiles(project.root) : secrets.learnEnvFiles(project.root);
}

export function seenSecretsFile({ workspacesDir }: Pick<Project, 'workspacesDir'>): string {
  return join(workspacesDir, '.seen-secrets');
}

export function redactorFor(project: SecretSources, env: NodeJS.ProcessEnv): Redact {
  return secretsOfProject(project, env).redact;
}
