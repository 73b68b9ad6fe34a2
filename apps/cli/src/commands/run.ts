import { oneLine } from '@ci/files';
import { type Preview, previewGoal, runGoal } from '@ci/plan-runner';
import { mergeConfig, type RunOptions } from '@ci/schema';
import { openProject, type Project, workspacePath } from '@ci/workspace';
import { configOf } from '../current-project.js';
import type { RunFlags } from '../flags/define.js';
import { toRunOptions } from '../flags/run-options.js';
import { notifying } from '../notify/notifying.js';
import { print, printDone, printJson, printWarnings } from '../output/print.js';
import { detach, detachedView } from '../watch/detach.js';
import { hostRun } from '../watch/host-run.js';
import { chooseView } from '../watch/views.js';

/** `earlier` are options of an earlier start, which the flags beat. */
export async function run(name: string, flags: RunFlags, earlier: RunOptions = {}): Promise<void> {
  const project = openProject({ cwd: process.cwd(), env: process.env });
  const options = mergeConfig(earlier, toRunOptions(flags));
  const request = { project, name, prompt: flags.prompt, options };
  if (flags.dryRun) {
    const preview = await previewGoal(request);
    return flags.json ? printJson(preview) : printPreview(name, preview);
  }
  if (flags.detach && !flags.asDetached) return startInBackground(project, flags);

  const path = workspacePath(project, name);
  // If the workspace cannot be read, the run says so, and that is worth a notification.
  const config = await configOf(project, name).catch(() => project.config);
  const view = flags.asDetached ? detachedView(path) : chooseView({ name, path, flags, config });
  const subject = { name, path, config, warn: view.warn };
  await hostRun(view, (host) => notifying(subject, host, (it) => runGoal({ ...request, ...it })));
}

async function startInBackground(project: Project, { json }: RunFlags): Promise<void> {
  const started = await detach();
  const { name, pid } = started;
  if (json) return printJson(started);
  printWarnings(project.warnings);
  printDone(project, `${name} is running in the background (pid ${pid})`, [
    `  Watch it: claude-iterate logs -f ${name}`,
    `  Stop it:  claude-iterate stop ${name}`,
  ]);
}

function printPreview(name: string, { steps, protect, verify, warnings }: Preview): void {
  printWarnings(warnings);
  print([
    `Dry run of ${name}. Nothing was written.`,
    ...steps.flatMap(({ title, checks }) => [
      `  Goal: ${title}`,
      ...checks.map((check) => `  Check: ${oneLine(check)}`),
    ]),
    ...protect.map((pattern) => `  Protect: ${oneLine(pattern)}`),
    `  Review: ${verify ? 'on' : 'off'}`,
  ]);
}
