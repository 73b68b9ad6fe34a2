import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  discard,
  listFolder,
  makeFolder,
  readJson,
  readText,
  writeAtomic,
  writeJson,
} from '@ci/files';
import {
  type ConfigLayer,
  findProblems,
  IterateError,
  refuseIfNewer,
  type TemplateManifest,
  toIterateError,
} from '@ci/schema';
import { templateManifestSchema } from '@ci/schema/internal';
import { shareablePart } from './config-secrets.js';
import { ownSettingsOf, type WorkspaceOptions } from './metadata-file.js';
import { assertName, isName } from './name.js';
import { createAsGiven, type Project, workspaceConfig } from './project.js';
import type { Workspace } from './workspace.js';

/** Strongest first: a project's template shadows a global one of its name. */
const SCOPES = ['project', 'global'] as const;

/** Whether a template belongs to the project or to the user. */
export type TemplateScope = (typeof SCOPES)[number];

/** Where a template is. */
export interface TemplatePlace {
  name: string;
  scope: TemplateScope;
  path: string;
}

/** Instructions and settings to start workspaces from. */
export interface Template extends TemplatePlace, Omit<TemplateManifest, 'name'> {
  instructions: string;
}

/** How a template is named and described. */
export interface SaveTemplateOptions extends Pick<TemplateManifest, 'description' | 'tags'> {
  /** The template's name. The default is the workspace's name. */
  name?: string;
  scope?: TemplateScope;
  /** Replaces a template of that name. */
  force?: boolean;
}

const INSTRUCTIONS = 'INSTRUCTIONS.md';
const MANIFEST = '.template.json';

/**
 * Saves a workspace's instructions and settings as a template. Its progress, its notification
 * targets and its agents' variables are left out.
 */
export async function saveTemplate(
  project: Project,
  workspace: Workspace,
  options: SaveTemplateOptions = {},
): Promise<Template> {
  const { name = workspace.name, scope = 'project', description, tags, force } = options;
  const place = placeOf(project, name, scope);
  const instructions = await workspace.getInstructions();
  if (isTemplate(place) && !force) {
    throw new IterateError('TEMPLATE_EXISTS', `Template '${name}' already exists`, {
      hint: 'Choose another name, or replace it with --force.',
    });
  }

  const metadata = await workspace.getMetadata();
  // The checks and protected files belong to the goal, so they are saved whichever layer set them.
  const { checks, protect } = workspaceConfig(project, metadata);
  const proof = Object.entries({ checks, protect }).filter(([, list]) => list.length > 0);
  const config: ConfigLayer = {
    ...shareablePart(metadata.config ?? {}),
    ...Object.fromEntries(proof),
  };
  const created = new Date().toISOString();

  const earlier = readManifest(place);
  makeFolder(place.path);
  writeJson(join(place.path, MANIFEST), {
    ...earlier,
    name,
    description: description ?? earlier.description,
    tags: tags ?? earlier.tags,
    created,
    ...ownSettingsOf(metadata),
    config,
  });
  writeAtomic(join(place.path, INSTRUCTIONS), instructions);
  return readTemplate(place);
}

/** Creates a workspace from a template. `options` override the template's settings. */
export async function useTemplate(
  project: Project,
  template: Template,
  name: string,
  options: WorkspaceOptions = {},
): Promise<Workspace> {
  const { instructions, config } = template;
  return createAsGiven(project, name, {
    ...ownSettingsOf(template),
    ...options,
    instructions,
    config,
  });
}

/** The template of that name: in the given scope, or else the project's before the global one. */
export function findTemplate(project: Project, name: string, scope?: TemplateScope): TemplatePlace {
  const place = (scope ? [scope] : SCOPES).map((it) => placeOf(project, name, it)).find(isTemplate);
  if (place) return place;
  throw new IterateError('TEMPLATE_NOT_FOUND', `Template not found: ${name}`, {
    hint: `See what there is with: claude-iterate template list${scope === 'project' ? '. A global one needs --global.' : ''}`,
  });
}

/** Reads a template's instructions and settings. */
export function readTemplate(place: TemplatePlace): Template {
  return {
    ...readManifest(place),
    ...place,
    instructions: readText(join(place.path, INSTRUCTIONS)) ?? '',
  };
}

function readManifest(place: TemplatePlace): TemplateManifest {
  const file = join(place.path, MANIFEST);
  const manifest = readJson(file) ?? {};
  refuseIfNewer(manifest, file);
  const problems = findProblems(templateManifestSchema, manifest);
  if (problems.length > 0) {
    throw new IterateError(
      'INVALID_TEMPLATE',
      `Invalid template in ${file}: ${problems.join('; ')}`,
      { hint: 'Correct the value, or remove the key.' },
    );
  }
  return manifest;
}

/** Every template that is not shadowed, by name. One that cannot be read does not hide the rest. */
export function listTemplates(
  project: Project,
): (Template | (TemplatePlace & { error: IterateError }))[] {
  const places = SCOPES.toReversed()
    .flatMap((scope) =>
      listFolder(folderOf(project, scope))
        .filter(isName)
        .map((name) => placeOf(project, name, scope)),
    )
    .filter(isTemplate);
  return [...new Map(places.map((place) => [place.name, place])).values()]
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map((place) => {
      try {
        return readTemplate(place);
      } catch (error) {
        return { ...place, error: toIterateError(error) };
      }
    });
}

/** Deletes a template for good. */
export function deleteTemplate({ path }: TemplatePlace): void {
  discard(path);
}

function placeOf(project: Project, name: string, scope: TemplateScope): TemplatePlace {
  assertName(name, 'template');
  return { name, scope, path: join(folderOf(project, scope), name) };
}

function folderOf(project: Project, scope: TemplateScope): string {
  return scope === 'project' ? project.templatesDir : project.globalTemplatesDir;
}

function isTemplate({ path }: TemplatePlace): boolean {
  return existsSync(join(path, INSTRUCTIONS));
}
