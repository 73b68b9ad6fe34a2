import { oneLine, printable } from '@ci/files';
import {
  deleteTemplate,
  findTemplate,
  listTemplates,
  openWorkspace,
  readTemplate,
  saveTemplate,
  type Template,
  type TemplateScope,
  useTemplate,
  type WorkspaceOptions,
} from '@ci/workspace';
import { readSnapshot } from '@ci/workspace/internal';
import { currentProject } from '../current-project.js';
import { confirm } from '../output/confirm.js';
import { workspaceJson } from '../output/describe-workspace.js';
import { type Lines, print, printDone, printJson } from '../output/print.js';

interface TemplateFlags extends WorkspaceOptions {
  description?: string;
  tags?: string[];
  global?: boolean;
  force?: boolean;
  json?: boolean;
}

export async function save(
  from: string,
  name: string | undefined,
  flags: TemplateFlags,
): Promise<void> {
  const project = currentProject();
  const template = await saveTemplate(project, await openWorkspace(project, from), {
    ...flags,
    name,
    scope: scopeOf(flags),
  });
  if (flags.json) return printJson(template);
  printDone(project, `Template saved: ${template.name} (${template.scope})`, [
    `  Path: ${oneLine(template.path)}`,
    `  Use it: claude-iterate template use ${template.name} <workspace>`,
  ]);
}

export async function use(name: string, to: string, flags: TemplateFlags): Promise<void> {
  const project = currentProject();
  const template = readTemplate(findTemplate(project, name, scopeOf(flags)));
  const snapshot = readSnapshot(await useTemplate(project, template, to, flags));
  if (flags.json) return printJson(workspaceJson(snapshot));
  printDone(project, `Workspace created: ${to}, from the ${template.scope} template ${name}`, [
    `   Path: ${oneLine(snapshot.path)}`,
    ...settingLines(snapshot.metadata),
    '',
    'Next steps:',
    `  1. Adapt the instructions, if need be: claude-iterate edit ${to}`,
    `  2. Run the task: claude-iterate run ${to}`,
  ]);
}

export function list({ json }: TemplateFlags): void {
  const templates = listTemplates(currentProject());
  if (json) return printJson(templates);
  if (templates.length === 0)
    return print(['No templates found. Save one: claude-iterate template save <workspace> [name]']);
  print([
    '=== Templates ===',
    '',
    ...templates.flatMap((it) => [
      ...('error' in it
        ? [`⚠️  ${it.name} (${it.scope})`, `   Cannot be read: ${oneLine(it.error.message)}`]
        : describe(it)),
      '',
    ]),
    `Total: ${templates.length} template(s)`,
  ]);
}

export function show(name: string, flags: TemplateFlags): void {
  const template = readTemplate(findTemplate(currentProject(), name, scopeOf(flags)));
  if (flags.json) return printJson(template);
  print([
    ...describe(template),
    `   Path: ${oneLine(template.path)}`,
    ...settingLines(template),
    '',
    printable(template.instructions).trimEnd(),
  ]);
}

export async function remove(name: string, flags: TemplateFlags): Promise<void> {
  const project = currentProject();
  // A global template is deleted only with --global, because other projects use it.
  const place = findTemplate(project, name, scopeOf(flags) ?? 'project');
  await confirm(`Delete the ${place.scope} template ${name} for good?`, flags);
  deleteTemplate(place);
  if (flags.json) printJson({ ...place, deleted: true });
  else printDone(project, `Template deleted: ${name} (${place.scope})`);
}

function scopeOf(flags: TemplateFlags): TemplateScope | undefined {
  return flags.global ? 'global' : undefined;
}

function describe({ name, scope, description, tags = [] }: Template): Lines {
  return [
    `📄 ${name} (${scope})`,
    description ? `   ${oneLine(description)}` : undefined,
    tags.length > 0 && `   Tags: ${oneLine(tags.join(', '))}`,
  ];
}

/** All of the config is shown, because a template can name commands to run. */
function settingLines({
  mode,
  maxIterations,
  delay,
  config = {},
}: Pick<Template, 'mode' | 'maxIterations' | 'delay' | 'config'>): Lines {
  return [
    mode && `   Mode: ${mode}`,
    maxIterations !== undefined && `   Max iterations: ${maxIterations}`,
    delay !== undefined && `   Delay: ${delay}s`,
    ...Object.entries(config).map(
      ([key, value]) => `   ${oneLine(`${key}: ${JSON.stringify(value)}`)}`,
    ),
  ];
}
