import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { refuseIfTooLong, writeAtomic } from '@ci/files';
import {
  type Config,
  DEFAULT_CONFIG,
  IterateError,
  type Metadata,
  mergeConfig,
  unknownKeys,
} from '@ci/schema';
import { readConfigFile, userConfigPath } from './config-files.js';
import { createFolder } from './create-folder.js';
import { findProjectRoot, PROJECT_CONFIG } from './find-root.js';
import { workspaceFile } from './layout.js';
import { newMetadata, type WorkspaceOptions } from './metadata-file.js';
import { assertWorkspaceName } from './name.js';
import { Workspace } from './workspace.js';

/** A folder that agents work on, with its configuration as it was when opened. */
export interface Project {
  root: string;
  workspacesDir: string;
  /** The defaults, the user's file and the project's, merged. */
  config: Config;
  /** The user's file and the project's, whether or not they exist. */
  configFiles: string[];
  warnings: string[];
}

/** Finds the project that `cwd` is in, and reads its configuration. */
export function openProject({ cwd, env }: { cwd: string; env: NodeJS.ProcessEnv }): Project {
  const home = env.HOME || homedir();
  const root = findProjectRoot(resolve(cwd), home);
  const configFiles = [userConfigPath(env, home), join(root, PROJECT_CONFIG)];
  const layers = configFiles.map(readConfigFile);
  const config = mergeConfig(DEFAULT_CONFIG, ...layers);

  const workspacesDir = resolve(
    root,
    config.workspacesDir.replace(/^~(?=\/|$)/, () => home),
  );
  if (!relative(workspacesDir, root).startsWith('..')) {
    throw new IterateError(
      'INVALID_CONFIG',
      `workspacesDir holds the whole project: ${workspacesDir}`,
      {
        hint: `Give workspaces a folder of their own, such as ${DEFAULT_CONFIG.workspacesDir}`,
      },
    );
  }
  const warnings = configFiles.flatMap((file, index) =>
    unknownKeys(layers[index]).map((key) => `'${key}' in ${file} is not a setting, and is ignored`),
  );
  return { root, workspacesDir, config, configFiles, warnings };
}

/** The project's configuration with a workspace's own laid over it. */
export function workspaceConfig(project: Project, metadata: Metadata): Config {
  return mergeConfig(project.config, metadata.config);
}

/** The project with its configuration files read again. */
export function reopenProject(project: Project): Project {
  return {
    ...project,
    config: mergeConfig(DEFAULT_CONFIG, ...project.configFiles.map(readConfigFile)),
  };
}

/** Where the project keeps the workspace of that name. */
export function workspacePath(project: Project, name: string): string {
  assertWorkspaceName(name);
  return join(project.workspacesDir, name);
}

/** The metadata that a new workspace would get: `options`, over the project's defaults. */
export function draftMetadata(
  { config }: Project,
  name: string,
  options: WorkspaceOptions,
): Metadata {
  return newMetadata(name, {
    mode: options.mode,
    maxIterations: options.maxIterations ?? config.defaultMaxIterations,
    delay: options.delay ?? config.defaultDelay,
    stagnationThreshold: options.stagnationThreshold ?? config.defaultStagnationThreshold,
    notifyUrl: options.notifyUrl ?? config.notifyUrl,
    notifyEvents: options.notifyEvents ?? config.notifyEvents,
  });
}

/** Creates a workspace in the project, with its defaults. */
export async function createWorkspace(
  project: Project,
  name: string,
  options: WorkspaceOptions & { instructions?: string } = {},
): Promise<Workspace> {
  const path = workspacePath(project, name);
  const metadata = draftMetadata(project, name, options);
  refuseIfTooLong(Buffer.byteLength(options.instructions ?? ''), 'The text of the instructions');
  hideWorkspacesFromGit(project);
  createFolder(path, metadata, options.instructions);
  return Workspace.load(name, path);
}

/** Opens one of the project's workspaces. */
export async function openWorkspace(project: Project, name: string): Promise<Workspace> {
  return Workspace.load(name, workspacePath(project, name));
}

/** Makes the workspaces' folder ignore itself, so that `git add -A` and `git clean` pass it by. */
export function hideWorkspacesFromGit({ workspacesDir, config }: Project): void {
  const ignoreFile = join(workspacesDir, '.gitignore');
  mkdirSync(workspacesDir, { recursive: true });
  if (existsSync(ignoreFile)) return;
  const entries = readdirSync(workspacesDir).filter((name) => !name.startsWith('.'));
  const isWorkspace = (name: string): boolean =>
    existsSync(workspaceFile(join(workspacesDir, name), 'metadata'));
  if (
    entries.length > 0 &&
    !entries.some(isWorkspace) &&
    config.workspacesDir !== DEFAULT_CONFIG.workspacesDir
  ) {
    throw new IterateError(
      'INVALID_CONFIG',
      `workspacesDir already holds other files: ${workspacesDir}`,
      {
        hint: 'Git will be told to ignore all of that folder, so give workspaces one of their own.',
      },
    );
  }
  writeAtomic(ignoreFile, '*\n');
}
