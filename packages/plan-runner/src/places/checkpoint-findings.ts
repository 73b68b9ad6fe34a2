import { join } from 'node:path';
import type { Change } from '@ci/evidence';

import type { Span } from '@ci/git';
import type { Checkpoints } from '@ci/git/internal';
import type { Step } from '@ci/schema/internal';
import { workspaceFile } from '@ci/workspace/internal';
import type { Findings, Patch, StepChanges } from '../model/place.js';

// Helpers shared by the two places that take checkpoints: the project and a worktree.

/** What has changed from the checkpoint `from` to the latest. */
export async function findingsSince(checkpoints: Checkpoints, from: string): Promise<Findings> {
  const span = { from, to: checkpoints.latest };
  return { checkpoint: span.to, files: await listChanged(checkpoints, span) };
}

export async function changesBetween(
  checkpoints: Checkpoints,
  span: Span,
  step: Step,
): Promise<Omit<StepChanges, 'hasBaseline'>> {
  return {
    ...(await patchBetween(checkpoints, span)),
    patchFile: join(step.folder, 'review.diff'),
  };
}

export async function patchBetween(checkpoints: Checkpoints, span: Span): Promise<Patch> {
  return {
    files: await listChanged(checkpoints, span),
    streamPatch: (write) => checkpoints.streamPatch(span, write),
  };
}

/** If the span has `paths`, they all count as changed, even a file that has been restored since. */
export async function versionsBetween(checkpoints: Checkpoints, span: Span): Promise<Change> {
  const readerAt = (checkpoint: string): Change['before'] => {
    const texts = new Map<string, Promise<string | undefined>>();
    return (path) => {
      const text =
        texts.get(path) ?? checkpoints.read(checkpoint, path).then((it) => it?.toString());
      texts.set(path, text);
      return text;
    };
  };
  const changed = span.paths ?? (await listChanged(checkpoints, span));
  return { changed, before: readerAt(span.from), after: readerAt(span.to) };
}

/** The workspace files that no agent may edit. */
export function readOnlyWorkspaceFiles(workspacePath: string): string[] {
  return [
    workspaceFile(workspacePath, 'journal'),
    workspaceFile(workspacePath, 'metadata'),
    `${workspaceFile(workspacePath, 'notes')}/**`,
  ];
}

async function listChanged(checkpoints: Checkpoints, span: Span): Promise<string[]> {
  return (await checkpoints.changes(span)).map(({ path }) => path);
}
