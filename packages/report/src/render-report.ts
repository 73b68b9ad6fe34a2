import { type EventOf, IterateError } from '@ci/schema';
import { openWorkspace, type Project } from '@ci/workspace';
import { redactorFor } from '@ci/workspace/internal';
import { readAssets } from './assets.js';
import { withBranchTip } from './branch-tip.js';
import { readDeliverables } from './changes/deliverables.js';
import { readDiffs } from './changes/read-diffs.js';
import { FollowedWorkspace } from './followed-workspace.js';
import { renderPage } from './html.js';
import { renderMarkdown } from './markdown/render-markdown.js';
import type { Overview } from './model.js';
import { toSafeValue } from './safe-json.js';

/** Names a workspace's run. */
export interface RunRequest {
  project: Project;
  name: string;
  /** The environment in which git runs. Its secrets are redacted from a report. */
  env: NodeJS.ProcessEnv;
}

/** A run, and the format of its report. */
export interface ReportRequest extends RunRequest {
  /** `html` by default. */
  format?: 'html' | 'markdown';
}

/**
 * Renders a run's report: as a self-contained HTML page, or as Markdown for a pull request.
 * @throws IterateError if there is no such workspace, or its journal cannot be read.
 */
export async function renderReport(request: ReportRequest): Promise<string> {
  return (await composeReport(request)).text;
}

/**
 * Renders a report, and also returns its overview. Pass `end` for a run that has ended but has not
 * yet recorded its `run.finished` event.
 */
export async function composeReport(
  { project, name, env, format = 'html' }: ReportRequest,
  end?: EventOf<'run.finished'>,
): Promise<{ text: string; overview: Overview }> {
  if (!['html', 'markdown'].includes(format))
    throw new IterateError('INVALID_OPTION', `There is no report format '${format}'`, {
      hint: 'Give html or markdown.',
    });
  const { path } = await openWorkspace(project, name);
  const reading = new FollowedWorkspace({ name, path }).read(end);
  const redact = redactorFor(project, env);
  const source = { project, path, env, redact };
  const overview = toSafeValue(await withBranchTip(reading, source), redact);
  const deliverables = await readDeliverables(source, reading);
  if (format === 'markdown') {
    const { steps = [], worktrees = {} } = reading.snapshot.run ?? {};
    const run = { steps: toSafeValue(steps, redact), worktrees };
    return { text: renderMarkdown(overview, run, deliverables.change), overview };
  }
  const entries = toSafeValue(reading.entries, redact);
  const diffs = await readDiffs(source, [...reading.entries.entries()]);
  const report = { overview, entries, diffs, deliverables, writtenAt: Date.now() };
  return { text: renderPage(readAssets(), report), overview };
}
