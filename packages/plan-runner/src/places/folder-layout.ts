import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { settingsOf, type Wrapper } from '@ci/agent/internal';
import { isWithin, realPath } from '@ci/files';
import { confine, holdsOnlyRuns, type Layout, listRunFolders } from '@ci/sandbox/internal';
import type { Project } from '@ci/workspace';
import type { PipelineStep } from '../sources/pipeline/compile-steps.js';

/** What every step folder of one pipeline run has in common. */
export interface FolderSetting {
  project: Project;
  steps: PipelineStep[];
  isolation: 'bubblewrap' | 'copy';
  input: string;
  /** The folders in which this pipeline's runs have their folders. */
  roots: string[];
}

/** A client cannot run without writing its own state, which it keeps here in the user's home. */
const CLIENT_STATE = [
  '.claude',
  '.claude.json',
  '.codex',
  '.gemini',
  ...['.cache', '.config', '.local/share', '.local/state'].map((it) => `${it}/opencode`),
];

/** What a step's folder holds when an attempt begins. */
export function layoutOf(step: PipelineStep, setting: FolderSetting): Layout {
  const { persona, mounts, injections } = step.definition;
  const settings = settingsOf(persona ?? { allow: [], deny: [], hooks: {} });
  const copies = injections.map(({ step: id, artifact, path }): [string, string] => {
    const { store = '', definition } = setting.steps.find((it) => it.id === id) ?? {};
    const file = definition?.artifacts.find(({ name }) => name === artifact)?.file ?? '';
    return [path, join(store, file)];
  });
  return {
    path: step.root,
    mounts,
    copiesAll: setting.isolation === 'copy',
    hidden: hiddenFolders(setting),
    copies: Object.fromEntries(copies),
    texts: {
      'CLAUDE.md': persona?.systemPrompt ?? '',
      '.claude/settings.json': `${JSON.stringify(settings, null, 2)}\n`,
    },
  };
}

/** What a done step's folder holds for the final proof: its mounts as they are now, and its stored artifacts. */
export function layoutOfResult(step: PipelineStep, setting: FolderSetting): Layout {
  const layout = layoutOf(step, setting);
  const mounts = layout.mounts.filter(({ source }) => existsSync(source));
  const artifacts = step.definition.artifacts
    .filter(({ path }) => !mounts.some(({ target }) => isWithin(path, target)))
    .map(({ path, file }): [string, string] => [path, join(step.store, file)]);
  return { ...layout, mounts, copies: { ...layout.copies, ...Object.fromEntries(artifacts) } };
}

export function wrapperFor(layout: Layout, setting: FolderSetting): Wrapper | undefined {
  if (setting.isolation !== 'bubblewrap') return undefined;
  const { project, steps } = setting;
  const home = realPath(project.home);
  const sources = steps.flatMap(({ definition }) => definition.mounts.map(({ source }) => source));
  const readOnly = [realPath(project.root), ...sources];
  const clientState = CLIENT_STATE.map((name) => join(home, name));
  const writable = readOnly.some((path) => isWithin(home, path)) ? clientState : [];
  const { path: folder, mounts, hidden } = layout;
  return confine({ folder, mounts, readOnly, writable, hidden });
}

/** Where a step's changes are written down. It is beside the step's folder, where the step cannot reach it. */
export function harvestFileOf({ root, id }: PipelineStep, { isolation }: FolderSetting): string {
  return join(dirname(root), `.${id}.${isolation}.json`);
}

/** The workspaces, with their stored artifacts, and every run's folder. A root that holds more than those stays in view. */
function hiddenFolders({ project, roots }: FolderSetting): string[] {
  return [
    ...[project.workspacesDir, project.archiveDir].map(realPath),
    ...roots.flatMap((root) =>
      holdsOnlyRuns(root) ? root : listRunFolders(root).map(({ path }) => path),
    ),
  ];
}
