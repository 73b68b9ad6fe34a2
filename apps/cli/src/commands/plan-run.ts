import { existsSync } from 'node:fs';
import { isAbsolute, join, relative, resolve } from 'node:path';
import { type PlanRequest, previewPlan } from '@ci/plan-runner';
import { planNameOf } from '@ci/plan-runner/internal';
import { IterateError, mergeConfig } from '@ci/schema';
import { openProject } from '@ci/workspace';
import type { RunFlags } from '../flags/define.js';
import { toRunOptions } from '../flags/setting-flags.js';
import { printPlanPreview } from '../output/previews.js';
import { chooseColors, printJson } from '../output/print.js';
import { startRun } from '../watch/start-run.js';

export interface PlanFlags extends RunFlags {
  name?: string;
  each?: string;
}

/** `earlier` holds the settings of an earlier start. The flags override its options. */
export async function planRun(
  given: string | undefined,
  flags: PlanFlags,
  earlier: Pick<PlanRequest, 'each' | 'options'> = {},
): Promise<void> {
  const project = openProject({ cwd: process.cwd(), env: process.env });
  const each = earlier.each ?? eachOf(flags, project.root);
  // If no file is named, a PLAN.md in the current folder is preferred to the project's.
  const nearby = resolve(given ?? 'PLAN.md');
  const file = given !== undefined || (!each && existsSync(nearby)) ? nearby : undefined;
  const name = planNameOf({ project, name: flags.name, file, each });
  const options = mergeConfig(earlier.options ?? {}, toRunOptions(flags));
  const progress = flags.progress && resolve(flags.progress);
  const { from, redo } = flags;
  const order = { kind: 'plan', file, each, name, from, redo, progress, options } as const;
  if (!flags.dryRun) return startRun(project, order, flags);
  const preview = await previewPlan({ ...order, project, env: process.env });
  return flags.json
    ? printJson(preview)
    : printPlanPreview(preview, chooseColors(project.config.colors));
}

function eachOf({ each, prompt }: PlanFlags, root: string): PlanRequest['each'] {
  if (each === undefined && prompt === undefined) return undefined;
  if (each === undefined || prompt === undefined)
    throw new IterateError('USAGE', '--each and --prompt go together', {
      hint: `For example: claude-iterate plan run --each 'src/**/*.js' --prompt 'Add types to {{file}}'`,
    });
  // The glob is relative to the current folder, whose name is escaped so that it is matched
  // literally.
  const folder = relative(root, process.cwd()).replace(/[()[\]{}*?!+@|\\]/g, '\\$&');
  return { glob: isAbsolute(each) ? relative(root, each) : join(folder, each), prompt };
}
