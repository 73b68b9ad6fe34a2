import { type Project } from '@ci/workspace';
import { workspacePath } from '@ci/workspace/internal';
import { configOf } from '../current-project.js';
import type { RunFlags } from '../flags/define.js';
import { isTerminal, STDOUT } from '../output/descriptor.js';
import { printDone, printJson, printWarnings } from '../output/print.js';
import { awaitFirstAnswer } from './await-first-answer.js';
import { detach } from './detach.js';
import { executeOrder, type Order } from './execute-order.js';
import { hostRun } from './host-run.js';
import { offerDetection } from './offer-detection.js';
import { chooseView } from './views.js';

/**
 * Starts a run in the background or with a view, as the flags ask. Both ways send notifications.
 */
export async function startRun(given: Project, order: Order, flags: RunFlags): Promise<void> {
  const project = flags.json ? given : await offerDetection(given, order);
  if (flags.detach) return startInBackground(project, order, flags);

  const { name } = order;
  const path = workspacePath(project, name);
  // If the workspace cannot be read, the project's config is used, so that the run can still report
  // the error and send a notification.
  const config = await configOf(project, name).catch(() => project.config);
  const view = await chooseView({ name, path, flags, config, project });
  await hostRun(view, (host) => executeOrder(order, { project, config, warn: view.warn }, host));
}

async function startInBackground(
  project: Project,
  order: Order,
  { json }: RunFlags,
): Promise<void> {
  const started = await detach({ ...order, project, env: process.env });
  const { name, pid } = started;
  if (json) return printJson(started);
  printWarnings(project.warnings);
  printDone(project, `${name} is running in the background (pid ${pid})`, [
    `  Watch it: claude-iterate logs -f ${name}`,
    `  Stop it:  claude-iterate stop ${name}`,
  ]);
  if (isTerminal(STDOUT)) await awaitFirstAnswer(project, started);
}
