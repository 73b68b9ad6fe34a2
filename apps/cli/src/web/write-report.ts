import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { GENERATOR, type Overview, type Report, renderPage } from '@ci/dashboard';
import { makeFolder, PRIVATE, statIfPresent, writeAtomic } from '@ci/files/internal';
import { IterateError } from '@ci/schema';
import { openWorkspace, type Project, redactorFor } from '@ci/workspace/internal';
import { readAssets } from './assets.js';
import { FollowedWorkspace } from './followed-workspace.js';
import { readDiffs } from './read-diffs.js';
import { toSafeJson } from './safe-json.js';

/** Writes a workspace's report to `out`, or into the workspace. */
export async function writeReport(
  project: Project,
  name: string,
  out?: string,
): Promise<{ path: string; overview: Overview }> {
  const workspace = await openWorkspace(project, name);
  const path = out ?? join(workspace.path, 'report.html');
  if (out) refuseToReplace(out);

  const { overview, entries } = new FollowedWorkspace({ name, path: workspace.path }).read();
  const diffs = await readDiffs(project, workspace.path, [...entries.entries()]);
  const safe = JSON.parse(
    toSafeJson({ overview, entries }, redactorFor(project, process.env)),
  ) as Omit<Report, 'diffs' | 'writtenAt'>;
  makeFolder(dirname(path));
  writeAtomic(path, renderPage(readAssets(), { ...safe, diffs, writtenAt: Date.now() }), PRIVATE);
  return { path, overview };
}

function refuseToReplace(path: string): void {
  const existing = statIfPresent(path);
  if (
    !existing ||
    (existing.isFile() && (existing.size === 0 || readFileSync(path).includes(GENERATOR)))
  )
    return;
  throw new IterateError('INVALID_OPTION', `${path} is there already, and is not a report`, {
    hint: 'Give --out another name, or remove that first.',
  });
}
