import { join } from 'node:path';
import type { Change } from '@ci/evidence';
import { secretsIn } from '@ci/files/internal';
import type { Span } from '@ci/git';
import type { Checkpoints } from '@ci/git/internal';
import type { Step } from '@ci/schema/internal';
import { workspaceFile } from '@ci/workspace/internal';
import type { Findings, Patch, StepChanges } from '../model/place.js';

// Helpers shared by the two places that take checkpoints: the project and a worktree.

const MAX_SEARCHED_BYTES = 8 * 1024 * 1024;

/** What has changed from the checkpoint `from` to the latest. */
export async function findingsSince(
  checkpoints: Checkpoints,
  from: string,
  env: NodeJS.ProcessEnv,
): Promise<Findings> {
  const span = { from, to: checkpoints.latest };
  const files = (await checkpoints.changes(span)).map(({ path }) => path);
  const found = await findSecrets(checkpoints, span, { files, env });
  return { checkpoint: span.to, files, ...found };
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
    files: (await checkpoints.changes(span)).map(({ path }) => path),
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
  const changed = span.paths ?? (await checkpoints.changes(span)).map(({ path }) => path);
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

/** The changed files whose diff holds one of the environment's secrets, or was too long to search. */
async function findSecrets(
  checkpoints: Checkpoints,
  span: Span,
  { files, env }: { files: string[]; env: NodeJS.ProcessEnv },
): Promise<Pick<Findings, 'secretFiles' | 'secrets'>> {
  const secrets = secretsIn(env);
  if (secrets.length === 0 || files.length === 0) return {};
  const { text, cut } = await checkpoints.patch(span, MAX_SEARCHED_BYTES);
  const diffs = text.split(/^diff --git /m).slice(1, cut ? -1 : undefined);
  const isClean = (diff: string): boolean => !secrets.some((it) => diff.includes(it));
  if (!cut && diffs.every(isClean)) return {};
  const headers = new Set(diffs.filter(isClean).map((it) => it.slice(0, it.indexOf('\n'))));
  for (const diff of diffs.filter((it) => !isClean(it)))
    headers.delete(diff.slice(0, diff.indexOf('\n')));
  return {
    secretFiles: files.filter((path) => !headers.has(`a/${path} b/${path}`)),
    secrets: secrets.filter((it) => cut || text.includes(it)),
  };
}
