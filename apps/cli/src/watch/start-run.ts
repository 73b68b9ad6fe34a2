import { nameOfRun, type PreparedRun, prepareRun, preview, type RunOrder } from '@ci/plan-runner';
import { openProject, type Project } from '@ci/workspace';
import { workspacePath } from '@ci/workspace/internal';
import { configOf } from '../current-project.js';
import type { RunFlags } from '../flags/define.js';
import { toRunOptions } from '../flags/setting-flags.js';
import { isTerminal, STDOUT } from '../output/descriptor.js';
import { printPreview } from '../output/previews.js';
import { printDone, printJson, printWarnings } from '../output/print.js';
import { askReading } from './ask-reading.js';
import { awaitFirstAnswer } from './await-first-answer.js';
import { detachInCli } from './detach.js';

import { executeOrder } from './execute-order.js';
import { hostRun } from './host-run.js';
import { offerDetection } from './offer-detection.js';
import { chooseView } from './views.js';

/** Previews a run, or starts it in the background or with a view, as the flags ask. */
export async function startRun(
  wanted: RunOrder & { issue?: number },
  flags: RunFlags,
  given = openProject({ cwd: process.cwd(), env: process.env }),
): Promise<void> {
  const name = nameOfRun(given, wanted);
  const { issue, ...order } = {
    ...wanted,
    name,
    options: { ...toRunOptions(flags), ...wanted.options },
  };
  const prepare = (project: Project): Promise<PreparedRun> =>
    prepareRun({ ...order, project, env: process.env });
  if (order.kind === 'plan' && !flags.json)
    order.options.reading ??= await askReading(() => prepare(given));
  if (flags.dryRun) {
    const prepared = await prepare(given);
    const shown = await preview(prepared);
    if (prepared.settings.pr.value)
      await (await import('./preview-forge.js')).addForge(shown, prepared, issue);
    return flags.json ? printJson(shown) : printPreview(shown, given);
  }
  const project = flags.json ? given : await offerDetection(given, prepare);
  if (flags.detach) return startInBackground(await prepare(project), issue, flags);
  const path = workspacePath(project, name);
  // If the workspace cannot be read, the project's config is used, so that the run can still report
  // the error and send a notification.
  const config = await configOf(project, name).catch(() => project.config);
  const view = await chooseView({ name, path, flags, config, project });
  await hostRun(view, (host) =>
    executeOrder({ ...order, issue }, { project, config, warn: view.warn }, host),
  );
}

async function startInBackground(
  prepared: PreparedRun,
  issue: number | undefined,
  { json }: RunFlags,
): Promise<void> {
  const { project } = prepared;
  const started = await detachInCli(prepared, issue);
  const { name, pid } = started;
  if (json) return printJson(started);
  printWarnings(project.warnings);
  printDone(project, `${name} is running in the background (pid ${pid})`, [
    `  Watch it: claude-iterate logs -f ${name}`,
    `  Stop it:  claude-iterate stop ${name}`,
  ]);
  if (isTerminal(STDOUT)) await awaitFirstAnswer(project, started);
}
