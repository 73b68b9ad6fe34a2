import { previewGoal } from '@ci/plan-runner';
import { mergeConfig, type RunOptions } from '@ci/schema/internal';
import { openProject } from '@ci/workspace';
import type { RunFlags } from '../flags/define.js';
import { toRunOptions } from '../flags/run-options.js';
import { printGoalPreview } from '../output/previews.js';
import { printJson } from '../output/print.js';
import { startRun } from '../watch/start-run.js';

/** `earlier` are options of an earlier start, which the flags beat. */
export async function run(name: string, flags: RunFlags, earlier: RunOptions = {}): Promise<void> {
  const project = openProject({ cwd: process.cwd(), env: process.env });
  const options = mergeConfig(earlier, toRunOptions(flags));
  const order = { kind: 'goal', name, prompt: flags.prompt, options } as const;
  if (!flags.dryRun) return startRun(project, order, flags);
  const preview = await previewGoal({ ...order, project, env: process.env });
  return flags.json ? printJson(preview) : printGoalPreview(name, preview);
}
