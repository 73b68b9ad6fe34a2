import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Overview, type Report, renderPage } from '@ci/dashboard';
import { PRIVATE, statIfPresent, writeAtomic } from '@ci/files';
import { IterateError } from '@ci/schema';
import { openWorkspace, type Project } from '@ci/workspace';
import { readAssets } from './assets.js';
import { FollowedWorkspace } from './followed-workspace.js';
import { toSafeJson } from './overview.js';
import { readDiffs } from './read-diffs.js';

/** Writes a workspace's report to `out`, or into the workspace. */
export async function writeReport(
  project: Project,
  name: string,
  out?: string,
): Promise<{ path: string; overview: Overview }> {
  const workspace = await openWorkspace(project, name);
  const path = out ?? join(workspace.path, 'report.html');
  const existing = statIfPresent(path);
  if (existing && (!existing.isFile() || (existing.size > 0 && !/\.html?$/i.test(path)))) {
    throw new IterateError('INVALID_OPTION', `${path} is there already, and is no HTML file`, {
      hint: 'Give --out a name such as report.html',
    });
  }

  const { overview, entries } = new FollowedWorkspace({ name, path: workspace.path }).read();
  const diffs = await readDiffs(project, workspace.path, [...entries.entries()]);
  const safe = JSON.parse(toSafeJson({ overview, entries })) as Omit<Report, 'diffs' | 'writtenAt'>;
  mkdirSync(dirname(path), { recursive: true });
  writeAtomic(
    path,
    renderPage(readAssets(), { ...safe, diffs, writtenAt: Date.now() }),
    out ? undefined : PRIVATE,
  );
  return { path, overview };
}
