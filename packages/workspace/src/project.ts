import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { listFolder, makeFolder, refuseIfTooLong, resolveConfigured, writeAtomic } from '@ci/files';

import {
  type Config,
  type ConfigLayer,
  DEFAULT_CONFIG,
  IterateError,
  type Metadata,
  mergeConfig,
} from '@ci/schema';

import {
  readConfigFile,
  refuseUnknownKeys,
  unknownKeyWarnings,
  userConfigPath,
} from './config-files.js';
import { createFolder } from './create-folder.js';
import { findProjectRoot, PROJECT_CONFIG, refusePlantedConfig } from './find-root.js';
import { workspaceFile } from './layout.js';
import { draftMetadata, type WorkspaceOptions } from './metadata-file.js';
import { assertName } from './name.js';
import { Workspace } from './workspace.js';

/** Where a project and its config files are. Finding this out does not read the config files. */
export interface ProjectPlace {
  root: string;
  home: string;
  /** The paths of the config files, whether or not they exist. */
  configFiles: [user: string, project: string];
}

/** A folder that agents work on, with its configuration as it was when opened. */
export interface Project extends ProjectPlace {
  /** The defaults, the user's file and the project's, merged. */
  config: Config;
  /** The config's folders, as absolute paths. */
  workspacesDir: string;
  archiveDir: string;
  templatesDir: string;
  globalTemplatesDir: string;
  warnings: string[];
}

interface ProcessContext {
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** Finds the project that `cwd` is in, and reads its configuration. */
export function openProject(surroundings: ProcessContext): Project {
  return readProject(findProject(surroundings));
}

/** Finds the project that `cwd` is in. */
export function findProject({ cwd, env }: ProcessContext): ProjectPlace {
  const home = env.HOME || homedir();
  const root = findProjectRoot(resolve(cwd), home);
  const projectConfig = join(root, PROJECT_CONFIG);
  refusePlantedConfig(projectConfig);
  return { root, home, configFiles: [userConfigPath(env, home), projectConfig] };
}

/** Reads a project's configuration as it is now. */
export function readProject({ root, home, configFiles }: ProjectPlace): Project {
  const layers = configFiles.map(readConfigFile);
  const config = mergeConfig(DEFAULT_CONFIG, ...layers);
  const absolute = (folder: string): string => resolveConfigured(folder, { root, home });
  const folders = {
    workspacesDir: absolute(config.workspacesDir),
    archiveDir: absolute(config.archiveDir),
    templatesDir: absolute(config.templatesDir),
    globalTemplatesDir: absolute(config.globalTemplatesDir),
  };
  if (!relative(folders.workspacesDir, root).startsWith('..')) {
    throw new IterateError(
      'INVALID_CONFIG',
      `workspacesDir holds the whole project: ${folders.workspacesDir}`,
      {
        hint: `Give workspaces a folder of their own, such as ${DEFAULT_CONFIG.workspacesDir}`,
      },
    );
  }
  const warnings = configFiles.flatMap((file, index) => unknownKeyWarnings(layers[index], file));
  return { root, home, configFiles, config, ...folders, warnings };
}

/** The project's configuration with a workspace's own laid over it. */
export function workspaceConfig(project: Project, metadata: Metadata): Config {
  return mergeConfig(project.config, workspaceLayer(metadata));
}

export function workspaceLayer({ config, notifyUrl, notifyEvents }: Metadata): ConfigLayer {
  // The metadata always has `notifyEvents`. If it has no `notifyUrl`, then `all` is only the
  // default, and not the user's choice.
  const isChosen = notifyUrl !== undefined || notifyEvents.join() !== 'all';
  return mergeConfig<ConfigLayer>(
    { notifyUrl, notifyEvents: isChosen ? notifyEvents : undefined },
    config,
  );
}

/** Where the project keeps the workspace of that name. */
export function workspacePath(project: Project, name: string): string {
  assertName(name);
  return join(project.workspacesDir, name);
}

/** Where the project's supervisors keep their logs. Git ignores it along with the workspaces. */
export function supervisorsDir({ workspacesDir }: Project): string {
  return join(workspacesDir, '.supervisors');
}

export function supervisorPath(project: Project, name: string): string {
  assertName(name, 'supervisor');
  return join(supervisorsDir(project), name);
}

/**
 * Creates a workspace in the project, with its defaults.
 * @throws IterateError if its `config` has a key that is no setting.
 */
export async function createWorkspace(
  project: Project,
  name: string,
  options: NewWorkspace = {},
): Promise<Workspace> {
  refuseUnknownKeys(options.config);
  return createAsGiven(project, name, options);
}

type NewWorkspace = WorkspaceOptions & { instructions?: string; config?: ConfigLayer };

/** Like {@link createWorkspace}, for a stored config, which may have the keys of another tool or version. */
export async function createAsGiven(
  project: Project,
  name: string,
  options: NewWorkspace,
): Promise<Workspace> {
  const path = workspacePath(project, name);
  const metadata = draftMetadata(project, name, options);
  refuseIfTooLong(Buffer.byteLength(options.instructions ?? ''), 'The text of the instructions');
  hideWorkspaces(project);
  createFolder(path, { ...metadata, config: options.config }, options.instructions);
  return Workspace.load(name, path);
}

/** Opens one of the project's workspaces. */
export async function openWorkspace(project: Project, name: string): Promise<Workspace> {
  return Workspace.load(name, workspacePath(project, name));
}

/** What makes git, Prettier and Biome pass over a folder. The last two read no `.gitignore` below the top. */
const IGNORE_FILES = {
  '.gitignore': '*\n',
  '.prettierrc': '{ "parser": "yaml", "requirePragma": true }\n',
  '.biome.json': '{ "root": false, "files": { "includes": ["!**"] } }\n',
};

/** Makes the workspaces' folder ignore itself, so that `git add -A`, `git clean` and formatters skip it. */
export function hideWorkspaces({ workspacesDir, config }: Project): void {
  makeFolder(workspacesDir);
  const missing = Object.entries(IGNORE_FILES).filter(
    ([name]) => !existsSync(join(workspacesDir, name)),
  );
  const entries = missing[0]?.[0] === '.gitignore' ? listFolder(workspacesDir) : [];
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
  for (const [name, text] of missing)
    writeAtomic(join(workspacesDir, name), text, undefined, { durable: name === '.gitignore' });
}
