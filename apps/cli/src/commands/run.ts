import { oneLine } from '@ci/files';
import { type Preview, previewGoal, runGoal } from '@ci/plan-runner';
import { openProject, workspacePath } from '@ci/workspace';
import { configOf } from '../current-project.js';
import type { RunFlags } from '../flags/define.js';
import { toRunOptions } from '../flags/run-options.js';
import { notifying } from '../notify/notifying.js';
import { print, printJson, printWarnings } from '../output/print.js';
import { hostRun } from '../watch/host-run.js';
import { chooseView } from '../watch/views.js';

export async function run(name: string, flags: RunFlags): Promise<void> {
  const project = openProject({ cwd: process.cwd(), env: process.env });
  const request = { project, name, prompt: flags.prompt, options: toRunOptions(flags) };
  if (flags.dryRun) {
    const preview = await previewGoal(request);
    return flags.json ? printJson(preview) : printPreview(name, preview);
  }
  const path = workspacePath(project, name);
  const config = await configOf(project, name);
  const view = chooseView({ name, path, flags, config });
  const subject = { name, path, config, warn: view.warn };
  await hostRun(view, (host) => notifying(subject, host, (it) => runGoal({ ...request, ...it })));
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
