import { basename, dirname } from 'node:path';
import type { Checkpoints } from '@ci/git/internal';
import ignore from 'ignore';
import type { Edit } from './plan-undo.js';
import type { Span } from './spans.js';

/** Each file's changes, oldest first. */
export async function readEdits(
  spans: Span[],
  checkpoints: Checkpoints,
): Promise<Map<string, Edit[]>> {
  const edits = new Map<string, Edit[]>();
  for (const span of spans) {
    const changes = await checkpoints.versionsBetween(span.from, span.to ?? checkpoints.opening);
    const wasIgnored = await ignoredAt(
      span.from,
      changes.map(({ path }) => path),
      checkpoints,
    );
    const worked = await findWorkedFiles(span, checkpoints);
    for (const { path, before, after } of changes) {
      // A file of the user's looks new to git once it is no longer ignored.
      if (before === undefined && wasIgnored(path)) continue;
      const history = edits.get(path) ?? [];
      history.push({ span, before, after, isDuringChecks: !worked.has(path) });
      edits.set(path, history);
    }
  }
  return edits;
}

async function findWorkedFiles(span: Span, checkpoints: Checkpoints): Promise<Set<string>> {
  const paths = new Set<string>();
  for (const { from, to = span.to ?? checkpoints.opening } of span.work)
    for (const { path } of await checkpoints.versionsBetween(from, to)) paths.add(path);
  return paths;
}

/** Returns a test for the paths that the changed `.gitignore` files ignored at a checkpoint. */
async function ignoredAt(
  checkpoint: string,
  changed: string[],
  checkpoints: Checkpoints,
): Promise<(path: string) => boolean> {
  const rules = await Promise.all(
    changed
      .filter((path) => basename(path) === '.gitignore')
      .map(async (path) => ({
        folder: dirname(path) === '.' ? '' : `${dirname(path)}/`,
        matcher: ignore({ ignorecase: false, allowRelativePaths: true }).add(
          (await checkpoints.read(checkpoint, path))?.toString() ?? '',
        ),
      })),
  );
  return (path) =>
    rules.some(
      ({ folder, matcher }) =>
        path.startsWith(folder) && matcher.ignores(path.slice(folder.length)),
    );
}
