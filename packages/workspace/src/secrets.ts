import { join } from 'node:path';
import { listFolder, type Redact, readJson } from '@ci/files';
import { Secrets } from '@ci/files/internal';
import { isRecord } from '@ci/schema';
import { variablesIn } from './config-secrets.js';
import { workspaceFile } from './layout.js';
import type { Project } from './project.js';

type SecretSources = Pick<Project, 'root' | 'workspacesDir' | 'config'>;

/**
 * The secrets of the environment, the configs and the project's env files, and those that its earlier runs
 * have met. With `isQuick`, no workspace's config is read, and only the env files at the top of the project.
 */
export function secretsOfProject(
  project: SecretSources,
  env: NodeJS.ProcessEnv,
  { isQuick = false } = {},
): Secrets {
  const secrets = new Secrets(env, seenSecretsFile(project)).learn(variablesIn(project.config));
  if (isQuick) return secrets.learnTopEnvFiles(project.root);
  return secrets.learn(readWorkspaceVariables(project)).learnEnvFiles(project.root);
}

function readWorkspaceVariables({ workspacesDir }: SecretSources): [string, string][] {
  return listFolder(workspacesDir).flatMap((name) => {
    try {
      const metadata = readJson(workspaceFile(join(workspacesDir, name), 'metadata'));
      return isRecord(metadata) ? variablesIn(metadata.config) : [];
    } catch {
      // A damaged workspace cannot run, and must not keep the others from running.
      return [];
    }
  });
}

export function seenSecretsFile({ workspacesDir }: Pick<Project, 'workspacesDir'>): string {
  return join(workspacesDir, '.seen-secrets');
}

export function redactorFor(project: SecretSources, env: NodeJS.ProcessEnv): Redact {
  return secretsOfProject(project, env).redact;
}
