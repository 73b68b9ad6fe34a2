import { readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { makeFolder, PRIVATE, statIfPresent, writeAtomic } from '@ci/files';
import { IterateError } from '@ci/schema';
import { workspacePath } from '@ci/workspace/internal';
import { GENERATOR } from './html.js';
import { SIGNATURE } from './markdown/render-markdown.js';
import { composeReport, type ReportRequest } from './render-report.js';

/**
 * Saves a report in a file that only the user can read. The file is `out`, which is absolute or
 * relative to the project, or else is in the workspace. The returned `standing` is the run's
 * outcome, or a word such as `running`.
 * @throws IterateError if the file exists and is not a report.
 */
export async function writeReport(
  request: ReportRequest & { out?: string },
): Promise<{ path: string; standing: string }> {
  const { project, name, format, out } = request;
  const defaultName = format === 'markdown' ? 'report.md' : 'report.html';
  const path = out ? resolve(project.root, out) : join(workspacePath(project, name), defaultName);
  // A reviewer's verdict may be configured to go to report.md.
  if (out || format === 'markdown') refuseToReplace(path);
  const { text, overview } = await composeReport(request);
  makeFolder(dirname(path));
  writeAtomic(path, text, PRIVATE);
  return { path, standing: overview.standing };
}

function refuseToReplace(path: string): void {
  const existing = statIfPresent(path);
  if (!existing) return;
  const content = existing.isFile() && readFileSync(path);
  if (
    content &&
    (content.length === 0 || [GENERATOR, SIGNATURE].some((it) => content.includes(it)))
  )
    return;
  throw new IterateError('INVALID_OPTION', `${path} is there already, and is not a report`, {
    hint: 'Give --out another name, or remove that first.',
  });
}
