import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { previewPlan, workspaceNameOf } from '@ci/plan-runner';
import { mergeConfig, type RunOptions } from '@ci/schema/internal';
import { openProject } from '@ci/workspace';
import type { RunFlags } from '../flags/define.js';
import { toRunOptions } from '../flags/run-options.js';
import { printPlanPreview } from '../output/previews.js';
import { chooseColors, printJson } from '../output/print.js';
import { startRun } from '../watch/start-run.js';

export interface PlanFlags extends RunFlags {
  name?: string;
}

/** `earlier` are options of an earlier start, which the flags beat. */
export async function planRun(
  given: string | undefined,
  flags: PlanFlags,
  earlier: RunOptions = {},
): Promise<void> {
  const project = openProject({ cwd: process.cwd(), env: process.env });
  // With no file named, the PLAN.md in this folder comes before the project's.
  const nearby = resolve(given ?? 'PLAN.md');
  const file = given !== undefined || existsSync(nearby) ? nearby : 'PLAN.md';
  const name = flags.name ?? workspaceNameOf(project, file);
  const options = mergeConfig(earlier, toRunOptions(flags));
  const progress = flags.progress && resolve(flags.progress);
  const order = { kind: 'plan', file, name, from: flags.from, progress, options } as const;
  if (!flags.dryRun) return startRun(project, order, flags);
  const preview = await previewPlan({ ...order, project, env: process.env });
  return flags.json
    ? printJson(preview)
    : printPlanPreview(preview, chooseColors(project.config.colors));
}
