import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { settingsOf, type Wrapper } from '@ci/agent/internal';
import { isWithin, realPath } from '@ci/files';
import { confine, holdsOnlyRuns, type Layout, listRunFolders } from '@ci/sandbox/internal';
import type { Project } from '@ci/workspace';
import type { Isolation } from './choose-isolation.js';
import type { PipelineStep } from './compile-steps.js';

/** What every step folder of one pipeline run has in common. */
export interface FolderContext {
  project: Project;
  steps: PipelineStep[];
  isolation: Isolation;
  input: string;
  /** The parent folders of this pipeline's run folders. */
  roots: string[];
}

/**
 * The paths in the user's home where agent clients keep their state. A client cannot run unless it
 * can write there.
 */
const CLIENT_STATE = [
  '.claude',
  '.claude.json',
  '.codex',
  '.gemini',
  ...['.cache', '.config', '.local/share', '.local/state'].map((it) => `${it}/opencode`),
];

/** What a step's folder holds when an attempt begins. */
export function layoutOf(step: PipelineStep, context: FolderContext): Layout {
  const { persona, mounts, injections } = step.definition;
  const settings = settingsOf(persona ?? { allow: [], deny: [], hooks: {} });
  const copies = injections.map(({ step: id, artifact, path }): [string, string] => {
    const { store = '', definition } = context.steps.find((it) => it.id === id) ?? {};
    const file = definition?.artifacts.find(({ name }) => name === artifact)?.file ?? '';
    return [path, join(store, file)];
  });
  return {
    path: step.root,
    mounts,
    copiesAll: context.isolation === 'copy',
    hidden: hiddenFolders(context),
    copies: Object.fromEntries(copies),
    texts: {
      'CLAUDE.md': persona?.systemPrompt ?? '',
      '.claude/settings.json': `${JSON.stringify(settings, null, 2)}\n`,
    },
  };
}

/** What a done step's folder holds for the final proof: its mounts as they are now, and its stored artifacts. */
export function layoutOfResult(step: PipelineStep, context: FolderContext): Layout {
  const layout = layoutOf(step, context);
  const mounts = layout.mounts.filter(({ source }) => existsSync(source));
  const artifacts = step.definition.artifacts
    .filter(({ path }) => !mounts.some(({ target }) => isWithin(path, target)))
    .map(({ path, file }): [string, string] => [path, join(step.store, file)]);
  return { ...layout, mounts, copies: { ...layout.copies, ...Object.fromEntries(artifacts) } };
}

export function wrapperFor(layout: Layout, context: FolderContext): Wrapper | undefined {
  if (context.isolation !== 'bubblewrap') return undefined;
  const { project, steps } = context;
  const home = realPath(project.home);
  const sources = steps.flatMap(({ definition }) => definition.mounts.map(({ source }) => source));
  const readOnly = [realPath(project.root), ...sources];
  const clientState = CLIENT_STATE.map((name) => join(home, name));
  const writable = readOnly.some((path) => isWithin(home, path)) ? clientState : [];
  const { path: folder, mounts, hidden } = layout;
  return confine({ folder, mounts, readOnly, writable, hidden });
}

/** The file that records a step's changes. It lies beside the step folder, where the step cannot reach it. */
export function harvestFileOf({ root, id }: PipelineStep, { isolation }: FolderContext): string {
  return join(dirname(root), `.${id}.${isolation}.json`);
}

/**
 * The folders that a step must not see: the workspaces, with their stored artifacts, and every
 * run's folder. A root that holds other things too stays visible, and only its run folders are
 * hidden.
 */
function hiddenFolders({ project, roots }: FolderContext): string[] {
  return [
    ...[project.workspacesDir, project.archiveDir].map(realPath),
    ...roots.flatMap((root) =>
      holdsOnlyRuns(root) ? root : listRunFolders(root).map(({ path }) => path),
    ),
  ];
}
